"""Documents are searched where the tools run, for a subagent and for the front alike."""

from subagents.catalog import Rules, Tool
from subagents.documents.passages import passages_in
from subagents.documents.types import DocumentsTarget
from tests.subagents.runs.bench import REQUEST, agent, asks, echo, then
from tests.support.scripts import Call

GUIDE = "# Returns\n\nSend it back within 30 days.\n\n# Delivery\n\nWe ship to Canada and Mexico."
TARGET = DocumentsTarget(tuple(passages_in(GUIDE)))
SEARCH = Tool("search_documents", "Search.", REQUEST, TARGET, rules=Rules(read_only=True))


async def test_a_subagent_and_the_front_are_given_the_passage_that_answers(bench):
    asking = Call("search_documents", {"request": "Do you deliver to Toronto?"})
    agents = agent("front", asks("clerk"), SEARCH), agent("clerk", SEARCH)
    shop = await bench(*agents, clerk=then(asking, echo))
    assert "We ship to Canada" in (await shop.finish()).text
    direct = await shop.finish("search_documents", {"request": "How long have I to return it?"})
    assert direct.text.startswith("Returns\nSend it back within 30 days.")
