"""Opening the page: what it offers, to whom, and in what window."""

import aiohttp
import pytest
from playwright.async_api import expect

from gateway.service.loader import load_service
from gateway.service.starter import BANK
from tests.gateway.web.visiting import (
    API_KEY,
    KEYS,
    OPERATOR_KEY,
    button,
    in_one_browser,
    settings,
    type_in,
    visit,
)
from tests.support.line import desk
from tests.support.scripts import BALANCE, NEW_CARD

pytestmark = in_one_browser

HINT = "Your PIN is <b>2468</b>."
ABOUT = {"description": "A help desk for balances and cards.", "page": {"hint": HINT}}


async def test_a_first_visit_shows_the_description_the_hint_and_examples_to_press(page):
    async with desk(files=settings(ABOUT)) as line:
        await visit(page, line.url)
        await expect(page.get_by_role("heading", name=ABOUT["description"])).to_be_visible()
        examples = page.get_by_role("list", name="Examples").get_by_role("button")
        await expect(examples).to_have_text(
            [
                "What is my balance?",
                "I lost my card.",
                "How much do I have?",
                "Someone stole my card.",
            ]
        )
        await examples.nth(1).dblclick()
        await expect(page.get_by_role("log")).to_contain_text(NEW_CARD)
        await expect(page.get_by_role("log").locator(".caller p")).to_have_text(["I lost my card."])
        await expect(examples).to_have_count(0)
        await expect(page.get_by_text(HINT)).to_be_visible()


@pytest.mark.parametrize("examples", [["Where is my money?"], []])
async def test_a_service_chooses_its_examples_and_shows_a_stranger_nothing(examples):
    files = settings(KEYS, ABOUT, {"page": {"hint": HINT, "examples": examples}})
    async with desk(files=files) as line, aiohttp.ClientSession(line.url) as http:
        refused = await http.get("/v1/page")
        assert refused.status == 401 and "2468" not in await refused.text()
        shown = await http.get("/v1/page", headers={"Authorization": f"Bearer {API_KEY}"})
        (service,) = (await shown.json())["services"]
        assert (service["examples"], service["hint"]) == (examples, HINT)


async def test_the_banks_hint_gives_the_pin_of_its_demo_customer():
    (schema,) = BANK.glob("tools/*.sql")
    (customer,) = (line for line in schema.read_text().splitlines() if "(1, 'Dana" in line)
    assert customer.split("'")[-2] in load_service(BANK).settings.page.hint


async def test_no_key_a_wrong_key_a_key_in_the_link_and_signing_out(page):
    async with desk(files=settings(KEYS)) as line:
        await page.goto(line.url)
        dialog, key = page.get_by_role("dialog"), page.get_by_label("Key", exact=True)
        await expect(dialog).to_be_visible()
        await expect(dialog.get_by_role("alert")).to_be_hidden()
        await expect(page.locator("#problem")).to_have_text("This gateway needs a key.")
        await key.fill("a guess")
        await key.press("Enter")
        await expect(dialog.get_by_role("alert")).to_contain_text("That key was not accepted")

        await page.evaluate(f"location.hash = 'key={API_KEY}'")
        await expect(page.locator("#status")).to_have_text("Ready to call")
        await expect(dialog).to_be_hidden()
        await expect(button(page, "Past calls")).to_be_hidden()
        await page.evaluate(f"location.hash = 'key={OPERATOR_KEY}'")
        await expect(button(page, "Past calls")).to_be_visible()
        assert page.url == f"{line.url}/"

        await page.evaluate("location.hash = 'key=another guess'")
        await expect(dialog.get_by_role("alert")).to_contain_text("That key was not accepted")
        await button(page, "Cancel").click()
        await type_in(page, "What is my balance?")
        await expect(page.get_by_role("log")).to_contain_text(BALANCE)

        await button(page, "Sign out").click()
        await expect(page.locator("#status")).to_have_text("Not signed in")
        assert BALANCE not in await page.content() and "ask_accounts" not in await page.content()
        await page.reload()
        await expect(page.locator("#status")).to_have_text("Not signed in")
        await expect(dialog.get_by_role("alert")).to_be_hidden()


async def test_a_wrong_key_is_named_as_such_where_calls_need_none(page):
    async with desk(files=settings({"access": {"operator_key": OPERATOR_KEY}})) as line:
        await visit(page, line.url, "a-guess")
        await expect(page.get_by_role("dialog")).to_contain_text("That key was not accepted")
        await expect(page.locator("#sign-out")).to_be_hidden()


@pytest.mark.parametrize("presses_call", [False, True])
async def test_the_page_recovers_from_a_first_request_that_fails(page, presses_call):
    async with desk(files=settings()) as line:
        await page.route("**/v1/page", lambda route: route.fulfill(status=502))
        await page.goto(line.url)
        await expect(page.get_by_role("alert")).to_contain_text("The gateway cannot be reached")
        await expect(button(page, "Call")).to_be_enabled()
        await page.unroute("**/v1/page")
        if presses_call:
            await button(page, "Call").click()
        status = "Microphone off" if presses_call else "Ready to call"
        await expect(page.locator("#status")).to_have_text(status)
        await expect(page.locator("#problem")).not_to_contain_text("cannot be reached")


async def test_a_short_window_has_room_for_the_transcript_and_the_subagents_lanes(page):
    await page.set_viewport_size({"width": 1366, "height": 630})
    async with desk(files=settings(ABOUT)) as line:
        await visit(page, line.url)
        await type_in(page, "What is my balance, and where is my card?")
        lanes = page.locator(".lane-agent b")
        await expect(lanes).to_have_count(2)
        for lane in await lanes.all():
            await expect(lane).to_be_in_viewport(ratio=0.99)
        await expect(page.get_by_label("Type a message")).to_be_in_viewport(ratio=1)
        assert (await page.get_by_role("log").bounding_box())["height"] > 400

        await page.set_viewport_size({"width": 320, "height": 640})
        assert await page.evaluate("document.documentElement.scrollWidth") == 320
