"""What the page says of a job after a hang-up, or after the gateway is lost."""

import asyncio
import os
import signal

import aiohttp
import pytest
from playwright.async_api import expect

from gateway.admission import receipts
from gateway.web.endings import RECEIPT_HEADER
from tests.gateway.server.test_serve import serve
from tests.gateway.web.visiting import (
    API_KEY,
    KEYS,
    OPERATOR_KEY,
    PAID,
    button,
    in_one_browser,
    paying_desk,
    settings,
    type_in,
    visit,
)
from tests.support.callers import PATIENCE
from tests.support.line import desk
from tests.support.scripts import BALANCE, after

pytestmark = in_one_browser

REQUEST = "Make the payment."
ON_A_SOCKET = """
window.RTCPeerConnection = undefined;
window.WebSocket = class extends WebSocket {
  constructor(...parts) { super(...parts); window.socket = this; }
};
"""


async def hang_up_during_a_payment(page, till):
    await type_in(page, REQUEST)
    await asyncio.wait_for(till.asked.wait(), PATIENCE)
    await button(page, "Hang up").click()


async def test_the_operator_sees_a_payment_end_after_the_hang_up(page):
    async with paying_desk(on_hangup="finish") as (line, till):
        await visit(page, line.url)
        await hang_up_during_a_payment(page, till)
        ending = page.locator(".ending")
        await expect(ending).to_have_text("Your request about a payment: still under way…")
        till.may_answer.set()
        await expect(ending).to_contain_text(f"done“{PAID}” A change was made.")
        await expect(page.locator("#activity .job").first).to_contain_text("done")
        await expect(page.locator("#activity")).not_to_contain_text("…")
        await expect(page.get_by_role("log").get_by_text("Call ended")).to_have_count(1)


@pytest.mark.parametrize("records", [True, False])
async def test_a_public_caller_learns_that_a_cancelled_job_had_paid(page, records):
    async with paying_desk(KEYS, {"records": {"enabled": records}}) as (line, till):
        await visit(page, line.url, API_KEY)
        await hang_up_during_a_payment(page, till)
        ending = page.locator(".ending")
        await expect(ending).to_contain_text("still under way")
        till.may_answer.set()
        await expect(ending).to_contain_text("Your request about a payment: cancelled")
        await expect(ending).to_contain_text("A change had already been made")
        assert "ask_accounts" not in await page.content()


async def test_only_a_job_whose_end_was_not_heard_is_told_of(page):
    never = asyncio.Event()

    def specialist(prompt):
        return after(never)(prompt) if "You look after cards" in prompt.system else BALANCE

    async with desk(deep=specialist, files=settings()) as line:
        await visit(page, line.url)
        await type_in(page, "What is my balance?")
        await expect(page.get_by_role("log")).to_contain_text(BALANCE)
        await type_in(page, "I lost my card.")
        await expect(page.locator(".lane-agent")).to_have_count(2)
        await button(page, "Hang up").click()
        told = ["The job for ask_cards: cancelledNo change was made."]
        await expect(page.locator(".ending p")).to_have_text(told)
        never.set()


async def test_an_ending_is_unknown_while_the_gateway_is_away_and_known_once_it_is_back(page):
    async with paying_desk(on_hangup="finish") as (line, till):
        await visit(page, line.url)
        await page.route("**/v1/calls/**", lambda route: route.abort("connectionrefused"))
        await hang_up_during_a_payment(page, till)
        await expect(page.locator(".ending")).to_contain_text("outcome unknown")
        await expect(page.locator("#activity .job").first).to_contain_text("unknown")
        till.may_answer.set()
        await page.unroute("**/v1/calls/**")
        await expect(page.locator(".ending")).to_contain_text("A change was made.")
        await expect(page.locator("#activity")).not_to_contain_text("unknown")


async def test_a_gateway_that_dies_is_blamed_and_a_message_sent_into_it_is_kept(page, tmp_path):
    async with serve(tmp_path, files=settings()) as served:
        served._stand_ins.chat.scripts["deep-model"] = after(never := asyncio.Event())
        await page.clock.install()
        await visit(page, served.url)
        await type_in(page, "What is my balance?")
        await expect(page.locator("#activity")).to_contain_text("working…")
        os.killpg(served.process.pid, signal.SIGKILL)
        await type_in(page, "Are you there?")
        await expect(page.locator("#unsent")).to_contain_text("Are you there?")
        await expect(page.locator("#status")).to_have_text("Connection unsteady…")
        await page.clock.fast_forward(8000)
        await expect(page.get_by_role("alert")).to_have_text(
            "The call was lost. The gateway cannot be reached. "
            "It may have stopped, or be restarting."
        )
        await expect(page.locator(".ending")).to_contain_text("outcome unknown")
        await expect(page.locator("#activity")).not_to_contain_text("working…")
        await button(page, "Send in a new call").click()
        await expect(page.locator("#waiting")).to_contain_text("Waiting for the gateway")
        await expect(page.get_by_role("log")).to_contain_text("What is my balance?")
        never.set()


async def test_a_broken_connection_to_a_gateway_that_is_up_is_named_as_such(page):
    await page.add_init_script(ON_A_SOCKET)
    async with paying_desk(KEYS, on_hangup="finish") as (line, till):
        await visit(page, line.url, API_KEY)
        await type_in(page, REQUEST)
        await asyncio.wait_for(till.asked.wait(), PATIENCE)
        await page.evaluate("socket.close()")
        await expect(page.get_by_role("alert")).to_contain_text("though the gateway is up")
        await expect(page.locator("#status")).to_have_text("Call lost")
        till.may_answer.set()
        await expect(page.locator(".ending")).to_contain_text("doneA change was made.")


async def test_an_ending_opens_only_to_that_calls_receipt_or_the_operator(page):
    async with paying_desk(KEYS, on_hangup="finish") as (line, till):
        await visit(page, line.url, API_KEY)
        async with page.expect_request("**/ending?*") as asked:
            await hang_up_during_a_payment(page, till)
        request = await asked.value
        url, receipt = request.url.partition("?")[0], await request.header_value(RECEIPT_HEADER)
        till.may_answer.set()
        await expect(page.locator(".ending")).to_contain_text("done")

        async def ask(key="", receipt="", since="0"):
            headers = {"Authorization": f"Bearer {key}", RECEIPT_HEADER: receipt}
            async with aiohttp.request("GET", url, headers=headers, params={"since": since}) as got:
                return await got.json() if got.ok else got.status

        job = {"topic": "a payment", "status": "done", "changed": "yes"}
        assert await ask(receipt=receipt) == {"jobs": [job], "more": False}
        assert await ask(API_KEY) == 401
        assert await ask(API_KEY, receipts.issue(line.service, "another call")) == 401
        assert await ask(receipt=receipt, since="nan") == 400
        assert (await ask(OPERATOR_KEY))["jobs"] == [job | {"tool": "ask_accounts", "text": PAID}]
