"""What the page shows a visitor before a call. A stranger with no key gets none of it."""

from itertools import chain, zip_longest
from typing import Any

from aiohttp import web

from gateway.admission.access import Access, Visitor
from gateway.service.types import Service

DEFAULT_EXAMPLES = 4


async def welcome(request: web.Request, access: Access) -> web.Response:
    visitors = access.visitors(request)
    # The gateway's own machine may get in with a key that opens nothing.
    recognised = bool(access.keyed(request)) or any(visitor.by_token for visitor in visitors)
    return web.json_response({"services": list(map(_describe, visitors)), "recognised": recognised})


def examples_of(service: Service) -> list[str]:
    """The service's own choice, or else the first examples of each tool that the caller hears."""
    page = service.settings.page
    if "examples" in page.model_fields_set:
        return page.examples
    tools = service.speakers[service.root].manners.values()
    in_turn = chain(*zip_longest(*(tool.examples for tool in tools if tool.when != "silent")))
    return list(dict.fromkeys(filter(None, in_turn)))[:DEFAULT_EXAMPLES]


def _describe(visitor: Visitor) -> dict[str, Any]:
    service = visitor.service
    return {
        "id": service.name,
        "operator": visitor.operator,
        "description": service.settings.description,
        "examples": examples_of(service),
        "hint": service.settings.page.hint,
    }
