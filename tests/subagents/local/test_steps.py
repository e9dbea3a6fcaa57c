"""The guards around a small model, with the real matcher and run loop and an unhelpful model."""

import json

import pytest

from subagents.chat.types import Brief, ChatRequest, TextDelta, ToolCall, ToolSchema
from subagents.errors import ModelError
from subagents.local.model import LocalModel
from subagents.local.settings import LocalOptions
from subagents.runs.types import Said
from tests.subagents.local.desk import MuteLlama, Talk, hotel
from tests.subagents.runs.bench import REQUEST


@pytest.fixture
def llama():
    return MuteLlama()


@pytest.fixture
def model(llama):
    return LocalModel("mute", llama, LocalOptions(tool_calls="planner"))


@pytest.fixture
async def ask(model):
    bench = await hotel(model)
    yield lambda request, **fields: Talk(bench.start(arguments={"request": request}, **fields))
    await bench.engine.aclose()


async def reply(model, request):
    events = [event async for event in model.stream(request)]
    calls = [(event.name, event.arguments) for event in events if isinstance(event, ToolCall)]
    return calls or "".join(event.text for event in events if isinstance(event, TextDelta))


async def test_what_the_caller_left_out_is_asked_for_in_turn(ask):
    talk = ask("I'd like to book a room.")
    assert await talk.heard() == "Could you tell me the kind: single, double or suite?"
    assert "arrival" in await talk.say("The suite, please.")
    assert "nights" in await talk.say("March fifth, 2031.")
    assert "go ahead" in await talk.say("Just one.")
    assert await talk.say("Yes.") == "Your suite is booked for 1 nights."
    assert talk.calls == [("book_room", {"kind": "suite", "arrival": "2031-03-05", "nights": 1})]


async def test_each_number_goes_to_the_noun_that_follows_it(ask):
    talk = ask("Book a double room for two guests for three nights from March 5 2031.")
    assert "nights 3 and guests 2" in await talk.heard()


async def test_a_refused_read_back_can_change_a_value(ask):
    talk = ask("Book a single room for three nights from tomorrow.")
    await talk.heard()
    assert "nights 4" in await talk.say("No, four nights.")
    assert "kind double" in await talk.correct("Not a single, a double.")
    assert await talk.say("No, leave it.") == "All right, I haven't done that."
    assert not talk.calls


async def test_a_correction_that_is_not_understood_stops_the_old_call(ask):
    talk = ask("Book a single room for three nights from tomorrow.")
    await talk.heard()
    assert await talk.correct("No, the one by the pool.") == "All right, I haven't done that."


async def test_a_value_that_only_the_front_model_said_is_asked_for(ask):
    said = (Said("caller", "I need a double room from tomorrow."),)
    talk = ask("Book a double room for 2 nights from tomorrow.", conversation=said)
    assert await talk.heard() == "Could you tell me the nights?"


async def test_three_answers_that_give_nothing_end_the_run_honestly(ask):
    talk = ask("Set a wake-up call.")
    await talk.heard()
    assert (await talk.say("Hmm.")).startswith("Sorry, I didn't get that.")
    await talk.say("Well.")
    assert await talk.say("Bananas.") == "Sorry, I couldn't finish that."
    assert not talk.calls


async def test_a_tools_own_refusal_is_spoken(ask):
    talk = ask("Book a single room for thirty nights from tomorrow.")
    await talk.heard()
    assert await talk.say("Yes.") == "We take no stay of that length."


async def test_an_id_comes_from_a_look_up(ask):
    talk = ask("Cancel my soup order.")
    assert await talk.heard() == "Order B52 is cancelled."
    assert [name for name, _ in talk.calls] == ["list_orders", "cancel_order"]


async def test_no_record_is_written_to_on_a_guess(ask):
    talk = ask("Cancel my order.")
    assert await talk.heard() == "I found club sandwich or tomato soup. Which would you like?"
    assert await talk.say("The sandwich.") == "Order A17 is cancelled."


async def test_two_requests_in_one_sentence_are_both_done(ask):
    talk = ask("Cancel the soup order, and also wake me with a call at 6:30 am.")
    assert await talk.heard() == "Order B52 is cancelled. We will ring at 06:30."


async def test_a_request_for_no_tool_is_refused(ask):
    assert await ask("Tell me a joke.").heard() == "Sorry, I can't help with that here."


async def test_data_is_put_into_words(ask, llama):
    llama.writes = ["Porto", "It is cloudy in Porto, at seventeen degrees. Enjoy"]
    heard = await ask("What's the weather in Porto?").heard()
    assert heard == "It is cloudy in Porto, at seventeen degrees."


async def test_a_figure_that_no_tool_returned_is_never_spoken(ask, llama):
    llama.writes = ["Porto", "It is 25 degrees in Porto."]
    heard = await ask("What's the weather in Porto?").heard()
    assert heard == "city: Porto, sky: cloudy, degrees: 17."


async def test_an_agent_without_tools_keeps_to_the_figures_in_its_instructions(model, llama):
    llama.writes = ["We close at five. Parking costs $12."]
    brief = Brief("The shop closes at 5.", "When do you close?")
    assert await reply(model, ChatRequest([], brief=brief)) == "We close at five."


async def test_a_typed_answer_may_not_hold_an_invented_figure(model, llama):
    brief = Brief("A room costs 90.", "quote", returns={"type": "object"})
    llama.writes = ['{"price": 90}', '{"price": 75}']
    assert json.loads(await reply(model, ChatRequest([], brief=brief))) == {"price": 90}
    with pytest.raises(ModelError, match="no tool returned"):
        await reply(model, ChatRequest([], brief=brief))


async def test_as_a_front_it_hands_over_the_callers_words_or_else_talks(model, llama):
    tools = [ToolSchema("ask_cards", "Lost, stolen or damaged cards.", REQUEST)]
    lost = [{"role": "user", "content": "My card was stolen."}]
    handed = [("ask_cards", {"request": "My card was stolen."})]
    assert await reply(model, ChatRequest(lost, tools)) == handed
    llama.writes = ["Very well."]
    chat = [
        *lost,
        {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]},
        {"role": "tool", "tool_call_id": "1", "content": "It is cancelled."},
        {"role": "assistant", "content": "It is cancelled."},
        {"role": "user", "content": "How are you?"},
    ]
    assert await reply(model, ChatRequest(chat, tools)) == "Very well."
    assert [turn["role"] for turn in llama.prompts[-1]] == ["user", "assistant", "user"]
