"""One request to the front's model and its reply, for the record."""

from gateway.delegation.context import Context
from gateway.delegation.events import FrontOutput
from subagents.chat.types import ChatRequest, TextDelta, ToolCall
from subagents.runs.exchanges import TEXT_CHARACTERS, shown_reply, shown_request

MAX_CALLS = 64


class Exchange:
    """Its id is known from the start, since a reply is spoken before it is complete."""

    def __init__(self, context: Context, chat: ChatRequest) -> None:
        self._context = context
        self._chat = chat
        self._role = context.role
        self._asked_at = self._answered_at = context.now
        self._text = ""
        self._calls: list[ToolCall] = []
        self.id = next(context.ids)

    def receive(self, output: FrontOutput) -> None:
        self._answered_at = self._context.now
        if isinstance(output, TextDelta) and len(self._text) <= TEXT_CHARACTERS:
            self._text += output.text
        elif isinstance(output, ToolCall) and len(self._calls) < MAX_CALLS:
            self._calls.append(output)

    def report(self, because: tuple[int, ...], failure: str | None) -> None:
        ended_at = self._context.now if failure else self._answered_at
        self._context.report(
            "model_exchange",
            id=self.id,
            because=because,
            agent=self._role.key,
            model=self._role.model,
            request=shown_request(self._chat),
            reply=shown_reply(self._text, self._calls, failure or ""),
            seconds=round(ended_at - self._asked_at, 3),
        )
