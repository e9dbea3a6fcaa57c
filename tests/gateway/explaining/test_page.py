import json

from playwright.async_api import expect

from gateway.records import store
from gateway.server import operator
from tests.gateway.explaining import bad_calls
from tests.gateway.explaining.bad_calls import BILL, CHECKING, LOST, SAVINGS, bad_desk
from tests.gateway.explaining.records import (
    CONCLUDED,
    PENDING,
    copy_released,
    job,
    said,
    write_record,
)
from tests.gateway.transports.webrtc.browser import ON_LOOPBACK, chromium
from tests.support.line import desk

MARKUP = "<img src=x onerror=alert(1)>"


async def say(page, text, answer):
    await page.get_by_label("Type a message").fill(text)
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("log")).to_contain_text(answer)


async def open_past_call(page, words):
    await page.get_by_role("button", name="Past calls").click()
    await page.locator("#calls").get_by_role("button", name=words).click()


async def choose(page, words):
    await page.get_by_role("log").get_by_text(words).click()


def steps(page):
    return page.locator("#why li")


async def test_bad_lines_are_explained_live_and_again_in_replay():
    settings = ON_LOOPBACK | {"records": {"model_requests": True}}
    async with bad_desk({"service.yaml": settings}) as line, chromium() as page:
        await page.goto(line.url)
        await say(page, CHECKING, bad_calls.FORTY)
        await say(page, SAVINGS, bad_calls.OUT_OF_REACH)
        await say(page, LOST, bad_calls.NEW_CARD)
        await say(page, BILL, "Shall I pay")
        await expect(page.get_by_role("log").locator(".speaking")).to_have_count(0)
        await say(page, "No.", bad_calls.NOT_PAID)
        await explains_each_line(page)
        await page.get_by_role("button", name="Hang up").click()
        await open_past_call(page, "balance failed")
        await expect(page.get_by_role("button", name="Replay")).to_be_enabled()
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


async def test_a_released_record_is_explored_by_keyboard_and_from_the_timeline():
    async with desk() as line, chromium() as page:
        copy_released(store.folder_of(line.service))
        await page.goto(line.url)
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


async def test_past_calls_are_told_apart_searched_and_concluded(monkeypatch):
    monkeypatch.setattr(operator, "PAGE_SECONDS", 0)
    async with desk() as line, chromium() as page:
        folder = store.folder_of(line.service)
        pending = write_record(folder, 0, said("A dentist, please."), footers=[PENDING])
        asked = said(f"Pay {MARKUP} now."), *job(MARKUP), said("Did the refund go through?")
        write_record(folder, 1, *asked, caller=MARKUP, footers=[])
        for number in range(2, 28):
            write_record(folder, number, said(f"Order {number}."), *job("ask_orders", "done"))
        await page.goto(line.url)
        await page.get_by_role("button", name="Past calls").click()
        rows, search = page.locator("#calls li"), page.get_by_label("Search past calls")
        await expect(rows).to_have_count(25)
        await expect(rows.first).to_contain_text("Order 27.0:09ask_orders done")
        await page.get_by_role("button", name="Earlier calls").click()
        await expect(rows).to_have_count(28)
        await expect(page.get_by_role("button", name="Earlier calls")).to_be_hidden()

        await search.fill("zeppelin")
        await expect(page.locator("#calls-note")).to_have_text("No call has all of those words.")
        await search.fill("refund")
        await expect(rows).to_contain_text([f"Did the refund go through?{MARKUP} unknown"])
        await rows.get_by_role("button").click()
        await expect(page.locator("#activity .state-of-work")).to_have_text("unknown")
        await choose(page, "Pay")
        await expect(steps(page)).to_contain_text([MARKUP])
        await expect(page.locator("main img, dialog img")).to_have_count(0)

        await page.get_by_role("button", name="Past calls").click()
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
