"""An answer belongs to its question, even if the model gives it to another argument."""

import contextlib
import random
from datetime import date, time
from typing import Annotated

import pytest
from num2words import num2words
from pydantic import Field

from subagents import Digits, FreeText, ToolContext, tool
from subagents.catalog import Catalog
from subagents.chat.types import TextDelta, ToolCall
from subagents.runs.inline import InlineEngine
from subagents.runs.settings import RunSettings
from subagents.runs.types import Answer, Asked, ToolStarted
from tests.subagents.runs.bench import Bench, agent, asks, echo, then
from tests.support.scripts import Call

YES = Answer("Yes.", approved=True)
REQUEST = {"request": "Pay 5 dollars on my gas bill."}
FIVE = "Shall I pay $5.00 to your gas bill?"


@tool(confirm="Shall I pay ${amount:,.2f} to your {bill} bill?", requires="verified")
async def pay_bill(bill: str, amount: float) -> str:
    """Pay a bill.

    Args:
        amount: How much would you like to pay?
    """
    return f"Paid {amount:g}."


async def verify(pin: Annotated[str, Field(pattern="^[0-9]{4}$")], context: ToolContext) -> str:
    """Verify the caller.

    Args:
        pin: What is your four-digit PIN?
    """
    context.variables["verified"] = True
    return "Verified."


@tool(confirm=True)
async def book(
    guests: int,
    deposit: float,
    day: date,
    start: time,
    member: Annotated[str, Digits(6)],
    note: FreeText,
) -> str:
    return "Booked."


def pay(amount, bill="gas"):
    return Call("pay_bill", {"bill": bill, "amount": amount})


def ask(question, **hints):
    return Call("ask_caller", {"question": question, **hints})


VERIFY = Call("verify", {"pin": "2468"})


class Scripted:
    """A model with no server, for tests of many runs."""

    calls = ()

    async def stream(self, request):
        made = sum(message["role"] == "tool" for message in request.messages)
        for call in self.calls[made : made + 1]:
            yield ToolCall(f"call{made}", call.name, call.arguments)
        yield TextDelta("Done.")


@pytest.fixture
async def converse():
    """Plays a model's calls against a caller's replies, and gives the questions and the writes."""
    agents = agent("front", asks("clerk")), agent("clerk", pay_bill, verify, book)
    model = Scripted()
    engine = InlineEngine(Catalog({a.key: a for a in agents}, {}), {"clerk": model}, RunSettings())

    async def play(calls, replies, request=REQUEST, **fields):
        model.calls = calls
        job = Bench(engine, None).start(arguments=request, **fields)
        for reply in replies:
            await job.asked()
            job.run.answer(Answer(reply) if isinstance(reply, str) else reply)
        await job.finished()
        writes = [each.arguments for each in job.all(ToolStarted) if each.writes]
        return [each.question for each in job.all(Asked)], writes

    async with contextlib.aclosing(engine):
        yield play


async def test_a_short_pin_and_a_repeated_one_leave_the_amount_alone(bench):
    question = ask("What is your PIN?")
    script = then(pay(5), question, pay(246), question, VERIFY, pay(246), pay(2468), echo)
    shop = await bench(agent("clerk", pay_bill, verify), clerk=script)
    job = shop.start(arguments=REQUEST)
    for reply in ("246", "2468"):
        assert (await job.asked()).detail.length == 4
        job.run.answer(Answer(reply))
    for reply in (Answer("2468"), YES):
        assert (await job.asked()).question == FIVE
        job.run.answer(reply)
    assert (await job.finished()).text == "Result: Paid 5."


@pytest.mark.parametrize(
    ("reply", "amount"),
    [
        ("Actually, make it fifty.", 50),
        ("2468, and pay 50", 50),
        ("Sorry, the amount should be 50", 50),
        ("It's 2468. Oh, and it's fifty dollars.", 50),
        ("Fifty, not five", 50),
        ("Sorry, I meant 75", 75),
        ("Make it double that", 10),
    ],
)
async def test_a_change_that_the_caller_asks_for_is_made_and_named(converse, reply, amount):
    calls = [pay(5), ask("What is your PIN?"), pay(amount), VERIFY, pay(amount)]
    asked, writes = await converse(calls, [reply, YES])
    assert asked[-1].startswith(f"The amount is now ${amount}.00. Shall I pay")
    assert writes == [{"bill": "gas", "amount": amount}]


@pytest.mark.parametrize("reply", ["Fifty.", "No, 50 for water", "Could you do fifty?"])
async def test_a_second_read_back_names_each_change_once(converse, reply):
    calls = [pay(5), pay(50, "water"), pay(50, "water")]
    asked, _ = await converse(calls, [reply, "Pardon?", YES], variables={"verified": True})
    question = "Shall I pay $50.00 to your water bill?"
    assert asked == [FIVE, f"The bill is now water. The amount is now $50.00. {question}", question]


async def test_a_pin_is_no_amount_even_if_none_was_given(converse):
    calls = [ask("Your PIN, please?"), VERIFY, pay(2468), Call("pay_bill", {"bill": "gas"})]
    asked, writes = await converse(calls, ["2468", "Twenty", YES], {"request": "Pay for gas."})
    assert asked[1] == "How much would you like to pay?"
    assert writes == [{"bill": "gas", "amount": 20}]


async def test_two_requests_side_by_side_keep_their_own_values(converse):
    both = [pay(5), pay(10, "water")]
    asked, writes = await converse([*both, ask("PIN?"), VERIFY, *both], ["2468", YES, YES])
    assert asked[1:] == [FIVE, "Shall I pay $10.00 to your water bill?"]
    assert len(writes) == 2


BOOKING = {
    **{"guests": 2, "deposit": 40, "day": "2027-03-05", "start": "19:00:00"},
    **{"member": "550123", "note": "A quiet table"},
}
FRAMES = ("{}", "{}.", "It's {}", "Um, {}, please", "Yes, that is {}", "Sorry, {}")


def an_answer(chance, name):
    """Words that answer the question for an argument, their value, and a number among them."""
    number = chance.choice([3, 4, 6, 7, 8, 9, 11])
    figure = chance.choice([str(number), num2words(number)])
    match name:
        case "member":
            code = str(chance.randrange(100_000, 999_999))
            said = chance.choice([code, " ".join(code), " ".join(map(num2words, code))])
            return said, code, int(code)
        case "day":
            return f"April {number}", f"2027-04-{number:02}", number
        case "start":
            return f"{figure} pm", f"{number + 12}:00:00", number
        case "note":
            return f"we may be {figure} minutes late", "We may be late", number
    return figure, number, number


async def test_no_reply_to_one_question_changes_another_field(converse):
    chance = random.Random(13)
    for _ in range(120):
        name = chance.choice(list(BOOKING))
        other = chance.choice([each for each in ("guests", "deposit") if each != name])
        words, value, stray = an_answer(chance, name)
        reply = chance.choice(FRAMES).format(words)
        calls = [Call("book", {k: v for k, v in BOOKING.items() if k != name})]
        replies = [reply, YES]
        if chance.random() < 0.5:  # The caller is not ready, and the model asks again by itself.
            calls.append(ask("And what shall I put?", argument=f"book.{name}"))
            replies.insert(0, "Hold on.")
        calls.append(Call("book", BOOKING | {name: value, other: stray}))
        asked, writes = await converse(calls, replies, {"request": "Book it."})
        assert writes == [BOOKING | {name: value}], (name, reply, other)
        assert " now " not in asked[-1]


async def test_whatever_the_model_makes_of_a_reply_each_change_is_announced(converse):
    chance = random.Random(31)
    for _ in range(120):
        calls, words = [Call("book", BOOKING)], []
        for name in chance.sample(list(BOOKING), chance.randint(1, 3)):
            said, value, stray = an_answer(chance, name)
            words.append(chance.choice([*FRAMES, "No, make it {}"]).format(said))
            misplaced = {chance.choice(["guests", "deposit"]): stray}
            calls[1:] = [
                Call("book", calls[-1].arguments | chance.choice([{name: value}, misplaced]))
            ]
        replies = [" ".join(words), YES]
        asked, [written] = await converse(calls, replies, {"request": "Book it."})
        named = {name for name in BOOKING if f"The {name} is now " in asked[-1]}
        assert named == {name for name in BOOKING if written[name] != BOOKING[name]}, replies


async def test_a_question_that_only_mentions_the_pin_does_not_ask_for_it(converse):
    calls = [ask("Now that I have your PIN, how much shall I pay?"), pay(75)]
    _, writes = await converse(calls, ["75", YES], {"request": "Gas."}, variables={"verified": 1})
    assert writes == [{"bill": "gas", "amount": 75}]
