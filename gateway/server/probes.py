"""`/healthz`, `/readyz` and `/metrics`."""

from aiohttp import web
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from gateway.admission.switchboard import Switchboard
from gateway.server.metrics import Metrics


def install(app: web.Application, switchboard: Switchboard, metrics: Metrics) -> None:
    async def healthz(request: web.Request) -> web.Response:
        return web.Response(text="ok\n")

    async def readyz(request: web.Request) -> web.Response:
        problems = switchboard.problems()
        text = "\n".join(problems or ["ready"]) + "\n"
        return web.Response(text=text, status=503 if problems else 200)

    async def scrape(request: web.Request) -> web.Response:
        body = await metrics.render()
        return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})

    app.router.add_get("/healthz", healthz)
    app.router.add_get("/readyz", readyz)
    app.router.add_get("/metrics", scrape)
