"""Why a line was said, and past calls, as an operator sees them."""

import json

from playwright.async_api import expect

from gateway.records import store
from gateway.server import operator
from tests.gateway.explaining import bad_calls
from tests.gateway.explaining.bad_calls import BILL, CHECKING, LOST, SAVINGS, bad_desk, typed_call
from tests.gateway.explaining.records import (
    CONCLUDED,
    PENDING,
    copy_released,
    job,
    said,
    write_record,
)
from tests.gateway.web.visiting import button, in_one_browser, settings, type_in, visit
from tests.support.line import desk

pytestmark = in_one_browser

MARKUP = "<img src=x onerror=alert(1)>"


async def say(page, text, answer):
    await type_in(page, text)
    await expect(page.get_by_role("log")).to_contain_text(answer)
    # An answer that the next turn cuts short is said again, and then stands twice.
    await expect(page.get_by_role("log").locator(".speaking")).to_have_count(0)


async def open_past_call(page, words):
    await button(page, "Past calls").click()
    await page.locator("#calls").get_by_role("button", name=words).click()


async def choose(page, words):
    await page.get_by_role("log").get_by_text(words).click()


def steps(page):
    return page.locator("#why li")


async def test_bad_lines_are_explained_live_and_again_in_replay(page):
    kept = {"records": {"model_requests": True}, "prices": {"line": {"webrtc": 0.01}}}
    async with bad_desk(settings(kept)) as line:
        await visit(page, line.url)
        await say(page, CHECKING, bad_calls.FORTY)
        await say(page, SAVINGS, bad_calls.OUT_OF_REACH)
        await say(page, LOST, bad_calls.NEW_CARD)
        await say(page, BILL, "Shall I pay")
        await say(page, "No.", bad_calls.NOT_PAID)
        await explains_each_line(page)
        await button(page, "Hang up").click()
        await expect(page.locator("#activity")).to_contain_text("Costat least 0.0")
        await open_past_call(page, "balance failed")
        await expect(button(page, "Replay")).to_be_enabled()
        await expect(page.locator("#why")).to_be_hidden()
        await explains_each_line(page)


async def explains_each_line(page):
    why = page.locator("#why")
    await choose(page, bad_calls.FORTY)
    await expect(steps(page)).to_contain_text([CHECKING, "Returned 40 dollars <b>in credit</b>"])

    await choose(page, bad_calls.OUT_OF_REACH)
    await expect(why.locator(".gist")).to_contain_text("ConnectionError at desk/tools.py:8")
    await expect(steps(page)).to_contain_text([SAVINGS, "balance: failedaccount: savings"])
    await expect(why).not_to_contain_text("checking")

    await choose(page, bad_calls.NEW_CARD)
    dropped = f"Sentence dropped{bad_calls.INVENTED}Reason: it claims an action"
    await expect(steps(page)).to_contain_text([LOST, "It replied", dropped, "order_card: refused"])
    await expect(why).not_to_contain_text("You are the voice")
    await why.get_by_text("The request").first.click()
    await expect(why).to_contain_text("You are the voice")

    await choose(page, bad_calls.NOT_PAID)
    await expect(steps(page)).to_contain_text([BILL, "No.", "pay: declined by the caller"])
    await expect(page.locator("#activity")).not_to_contain_text("working")


async def test_a_wrong_route_and_guardrails_are_explained_with_no_front_model(page):
    async with bad_desk(bad_calls.GUARDED | bad_calls.EMBEDDED) as line:
        await typed_call(line, bad_calls.MISROUTED, bad_calls.BREATHLESS, CHECKING)
        await visit(page, line.url)
        await open_past_call(page, "guardrail emergency")
        await choose(page, bad_calls.NEW_CARD)
        await expect(steps(page)).to_contain_text(["ask_cardsNearest example: I lost my card."])
        await choose(page, bad_calls.AMBULANCE)
        await expect(page.locator(".gist")).to_contain_text("it matches the guardrail emergency")
        await expect(steps(page)).to_contain_text(["Nearest example: I can't breathe."])
        await choose(page, "in the app")
        await expect(steps(page)).to_contain_text([f"{bad_calls.FORTY}Replaced by Your balance"])


async def test_a_released_record_is_explored_by_keyboard_and_from_the_timeline(page):
    async with desk() as line:
        copy_released(store.folder_of(line.service))
        await visit(page, line.url)
        await open_past_call(page, CHECKING)
        transcript, timeline = page.get_by_role("log"), page.locator("#timeline")
        await expect(transcript).to_contain_text("Call ended")

        await transcript.press("ArrowUp")
        await expect(transcript.locator("[aria-current]")).to_have_text(bad_calls.NOT_PAID)
        await expect(timeline.locator("[aria-current]")).to_have_text(bad_calls.NOT_PAID)
        await expect(steps(page)).to_contain_text([BILL, "Shall I pay", "No.", "pay: refused"])
        await expect(page.locator("#why")).to_contain_text("inferred")
        await transcript.press("ArrowUp")
        await transcript.press("ArrowUp")
        await expect(page.get_by_role("heading", name="What came of it")).to_be_visible()

        await timeline.get_by_role("button", name=bad_calls.OUT_OF_REACH).press("Enter")
        await expect(transcript.locator("[aria-current]")).to_have_text(bad_calls.OUT_OF_REACH)
        await expect(transcript.locator(".related")).to_have_text([SAVINGS])
        await expect(transcript.locator("[aria-current]")).to_be_in_viewport()
        await page.keyboard.press("Escape")
        await expect(page.locator("#why")).to_be_hidden()
        await expect(page.locator("[aria-current]")).to_have_count(0)


async def test_the_timeline_stays_at_the_end_of_a_call_as_the_window_changes(page):
    async with desk() as line:
        write_record(store.folder_of(line.service), 0, said("First."), said("Last.") | {"t": 90})
        await visit(page, line.url)
        await open_past_call(page, "First.")
        for width in (1900, 900, 1366):
            await page.set_viewport_size({"width": width, "height": 630})
            await expect(page.locator("#timeline").get_by_text("Last.")).to_be_in_viewport()
        await choose(page, "First.")
        await expect(page.locator("#timeline [aria-current]")).to_be_in_viewport()


async def test_past_calls_are_told_apart_searched_and_concluded(page, monkeypatch):
    monkeypatch.setattr(operator, "PAGE_SECONDS", 0)
    async with desk() as line:
        folder = store.folder_of(line.service)
        pending = write_record(folder, 0, said("A dentist, please."), footers=[PENDING])
        asked = said(f"Pay {MARKUP} now."), *job(MARKUP), said("Did the refund go through?")
        write_record(folder, 1, *asked, caller=MARKUP, footers=[])
        for number in range(2, 28):
            write_record(folder, number, said(f"Order {number}."), *job("ask_orders", "done"))
        await visit(page, line.url)
        await button(page, "Past calls").click()
        rows, search = page.locator("#calls li"), page.get_by_label("Search past calls")
        await expect(rows).to_have_count(25)
        await expect(rows.first).to_contain_text("Order 27.0:09ask_orders done")
        await button(page, "Earlier calls").click()
        await expect(rows).to_have_count(28)
        await expect(button(page, "Earlier calls")).to_be_hidden()

        await search.fill("zeppelin")
        await expect(page.locator("#calls-note")).to_have_text("No call has all of those words.")
        await search.fill("refund")
        await expect(rows).to_contain_text([f"Did the refund go through?{MARKUP} unknown"])
        await rows.get_by_role("button").click()
        await expect(page.locator("#activity .state-of-work")).to_have_text("unknown")
        await choose(page, "Pay")
        await expect(steps(page)).to_contain_text([MARKUP])
        await expect(page.locator("main img, dialog img")).to_have_count(0)

        await button(page, "Past calls").click()
        await search.fill("dentist")
        await rows.get_by_role("button", name="at least 0.0123 USD").click()
        activity = page.locator("#activity")
        await expect(activity).to_contain_text("Being written")
        with pending.open("a") as file:
            print(json.dumps({"type": "record_end", "seconds": 9} | CONCLUDED), file=file)
        await expect(activity).to_contain_text("Booked Zoë for Tuesday.bookedtrue")
        await activity.get_by_text("patient").click()
        await activity.get_by_text("at least 0.0123 USD").click()
        await expect(activity).to_contain_text("p7")
        await expect(activity).to_contain_text("stt-model, 12.5 secondsno price is set")
