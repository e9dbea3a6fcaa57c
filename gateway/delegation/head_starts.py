"""Runs that begin on a sure match, before the front has called their tool."""

import re
from dataclasses import dataclass, field, replace

from gateway.delegation.actions import CancelRun, StartRun
from gateway.delegation.context import Context
from gateway.delegation.turn import Turn
from holdless.language import fold, words_of
from holdless.language.figures import unsupported
from subagents.chat.types import Usage
from subagents.runs.types import RunEvent, RunRequest

_NAME = re.compile(r"(?<=\w )[A-ZÀ-Þ]\w+")
_LINES_OF_CONTEXT = 8


@dataclass(frozen=True, slots=True)
class HeadStart:
    turn: Turn
    request: RunRequest
    events: list[RunEvent] = field(default_factory=list)
    """Kept from the call until the run is adopted."""


class HeadStarts:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._by_tool: dict[str, HeadStart] = {}

    def begin(self, turn: Turn, request: RunRequest) -> None:
        request = replace(request, tentative=True)
        self._by_tool[request.tool] = HeadStart(turn, request)
        self._context.do(StartRun(request.id, request))

    def hold(self, job_id: str, event: RunEvent) -> None:
        if isinstance(event, Usage):  # It is paid for, whatever becomes of the run.
            self._context.report_usage(event)
            return
        for head_start in self._by_tool.values():
            if head_start.request.id == job_id:
                head_start.events.append(event)

    def claim(self, wanted: RunRequest) -> HeadStart | None:
        """The run that is already doing what the front has now asked for, if there is one."""
        head_start = self._by_tool.pop(wanted.tool, None)
        if head_start is None or self._serves(head_start.request, wanted):
            return head_start
        self._discard(head_start, "the front's request told the subagent something more")
        return None

    def keep_only(self, turn: Turn | None) -> None:
        """Discard all but those of the turn that the front is still answering."""
        for tool, head_start in list(self._by_tool.items()):
            if head_start.turn is not turn:
                self._discard(self._by_tool.pop(tool), "the front did not call the tool")

    def _discard(self, head_start: HeadStart, reason: str) -> None:
        self._context.do(CancelRun(head_start.request.id))
        self._context.intervene("head_start_discarded", reason, tool=head_start.request.tool)

    def _serves(self, begun: RunRequest, wanted: RunRequest) -> bool:
        """A front may reword a request. A name or figure of its own is news to the run."""
        minute = {"now": None}  # It may have turned meanwhile.
        same_variables = {**begun.variables, **minute} == {**wanted.variables, **minute}
        if not same_variables or begun.already_written != wanted.already_written:
            return False
        asked = " ".join(map(str, wanted.arguments.values()))
        if asked == begun.arguments["request"]:
            return True
        said = [line.text for line in begun.conversation[-_LINES_OF_CONTEXT:]]
        names = {fold(name) for name in _NAME.findall(asked)}
        return names <= set(words_of(" ".join(said))) and not unsupported(
            asked, said, self._context.role.language
        )
