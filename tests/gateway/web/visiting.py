"""What a visitor does on the page, and a desk whose payments wait for the test's word."""

import asyncio
import contextlib

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from playwright.async_api import expect

from tests.gateway.transports.webrtc.browser import ON_LOOPBACK
from tests.support.line import desk
from tests.support.scripts import GREETING, Call

in_one_browser = pytest.mark.asyncio(loop_scope="module")

API_KEY, OPERATOR_KEY = "api-key-of-the-site", "key-of-the-operator"
KEYS = {"access": {"api_keys": [API_KEY], "operator_key": OPERATOR_KEY}}
PAID = "Forty dollars have been paid."


def settings(*sections):
    return {"service.yaml": ON_LOOPBACK | {k: v for each in sections for k, v in each.items()}}


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


async def visit(page, url, key=None):
    await page.goto(f"{url}/#key={key}" if key else url)
    await expect(page.locator("#status")).to_have_text("Ready to call")


async def place_call(page):
    await button(page, "Call").click()
    await expect(page.get_by_role("log")).to_contain_text(GREETING)


async def type_in(page, text):
    await page.get_by_label("Type a message").fill(text)
    await page.keyboard.press("Enter")


class Till:
    def __init__(self):
        self.asked, self.may_answer = asyncio.Event(), asyncio.Event()

    async def pay(self, request):
        self.asked.set()
        await self.may_answer.wait()
        return web.json_response({"paid": 40})


def _payer(prompt):
    return PAID if prompt.result else Call("pay", {})


@contextlib.asynccontextmanager
async def paying_desk(*sections, on_hangup="cancel"):
    till, app = Till(), web.Application()
    app.router.add_post("/pay", till.pay)
    async with TestServer(app) as backend:
        http = {"url": str(backend.make_url("/pay")), "method": "POST"}
        pay = {"description": "Pay the bill.", "http": http, "timeout": 120}
        files = settings({"toolsets": {"till": {"tools": {"pay": pay}}}}, *sections) | {
            "agents/accounts.yaml": {"use": [{"toolset": "till"}]},
            "agents/front.yaml": {"use": {0: {"topic": "a payment", "on_hangup": on_hangup}}},
        }
        async with desk(deep=_payer, files=files) as line:
            try:
                yield line, till
            finally:
                till.may_answer.set()
