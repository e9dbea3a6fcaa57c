from tests.support.line import desk
from tests.support.scripts import ACKNOWLEDGEMENTS, BALANCE

CALLBACK = "We will get back to you shortly."
EMBEDDED = {
    "service.yaml": {"models": {"here": {"provider": "local"}}, "model": "here"},
    "agents/front.yaml": {"replies": [{"examples": ["Can you call me back?"], "say": CALLBACK}]},
}


async def test_a_caller_is_asked_what_they_mean_and_then_served_with_no_front_model():
    async with desk(files=EMBEDDED) as line:
        caller = await line.call()
        await caller.say("Could you ring me back?", seconds=0.6)
        await caller.hears(CALLBACK)
        await caller.hears_quiet(2)
        await caller.say("Pay the water bill.", seconds=0.6)
        await caller.hears("Is that about accounts, or about cards that are missing or broken?")
        await caller.hears_quiet(2)
        await caller.say("The first one.", seconds=0.6)
        await caller.hears(*ACKNOWLEDGEMENTS)
        await caller.hears(BALANCE)
    assert not line.front_prompts
    assert "Pay the water bill." in line.deep_prompts[0].said
