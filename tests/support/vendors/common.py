from aiohttp import web

KEY = "vendor-test-key"


class Refusal(Exception):
    def __init__(self, status, message):
        self.status, self.message = status, message


class Vendor:
    """`serve` answers a request or raises `Refusal`."""

    path = base = provider = model = key_header = ""
    wrong_key_status = 401

    def __init__(self, vendors):
        self.vendors = vendors
        self.key = KEY
        self.queries = []
        self.refusals = []

    def settings(self, **changes):
        named = {"provider": self.provider, "model": self.model, "api_key": KEY}
        return named | {"base_url": self.vendors.url + self.base} | changes

    def check_key(self, request):
        given = request.headers.get(self.key_header, "").rpartition(" ")[2]
        if given != self.key:
            raise Refusal(self.wrong_key_status, f"The key {given} is not valid.")

    def check_model(self, model):
        if model != self.model:
            raise Refusal(404, f"There is no model {model}.")

    def error_body(self, refusal):
        return {"error": refusal.message}

    async def handle(self, request):
        self.queries.append(request.query)
        socket = web.WebSocketResponse()
        try:
            return await self.serve(request, socket) or socket
        except ConnectionError:
            return socket
        except Refusal as refusal:
            self.refusals.append(refusal.message)
            if not socket.prepared:
                body, headers = self.error_body(refusal), {"Retry-After": "0"}
                return web.json_response(body, status=refusal.status, headers=headers)
            code = refusal.status if refusal.status >= 1000 else 1008
            await socket.close(code=code, message=refusal.message.encode())
            return socket
