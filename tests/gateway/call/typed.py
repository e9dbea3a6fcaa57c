"""Whole calls to the test desk on a line that carries only text, with all of their events."""

import asyncio
import contextlib
import os
import tempfile

from gateway.call.events import AGENT_SPEECH
from gateway.call.line import Line
from gateway.runtime import ServiceRuntime
from gateway.service.hooks import CallInfo
from gateway.service.loader import load_service
from tests.support.callers import until
from tests.support.line import environment, providers, write_desk
from tests.support.scripts import delegating_front, specialist


class BareLine(Line):
    text_only = True

    def __init__(self):
        self.info = CallInfo("typed", "test", "+15555550100")

    def send(self, sound):
        raise AssertionError("a text line was sent sound")

    def clear(self):
        pass


class TextLine(BareLine):
    def __init__(self, transfers):
        super().__init__()
        self.transferred_to, self._transfers = [], transfers

    async def transfer(self, destination):
        self.transferred_to.append(destination)
        return self._transfers


class TypedCall:
    def __init__(self, control, line, chat):
        self.control, self.line, self.chat, self.log = control, line, chat, []
        control.subscribe(self.log.append)

    def events(self, *types, **data):
        of_type = (each for each in self.log if each.type in types)
        return [each for each in of_type if data.items() <= each.data.items()]

    @property
    def heard(self):
        return [each.text for each in self.events(*AGENT_SPEECH)]

    @property
    def told_to_models(self):
        prompts = (*self.chat.asked("fast-model"), *self.chat.asked("deep-model"))
        return " ".join(repr(prompt.messages) for prompt in prompts)

    async def until(self, *types, **data):
        found = await until(lambda: self.events(*types, **data), lambda: f"Heard {self.heard}.")
        return found[-1]

    async def hears(self, text):
        await until(lambda: text in self.heard, lambda: f"Heard {self.heard}, not {text!r}.")

    async def say(self, text):
        """Returns what is heard until the turn has been answered or the call has ended."""
        ends, before = len(self.events("answered", "call_ended")), len(self.heard)
        self.control.type_text(text)
        await until(
            lambda: len(self.events("answered", "call_ended")) > ends, lambda: f"Heard {self.heard}"
        )
        return self.heard[before:]

    def why(self, text):
        """The events that led to the latest sentence with this text, in order."""
        by_id = {each.id: each for each in self.log}
        found = list(next(e for e in self.events(*AGENT_SPEECH)[::-1] if e.text == text).because)
        for each in found:
            found += [cause for cause in by_id[each].because if cause not in found]
        return [each for each in self.log if each.id in found]


@contextlib.asynccontextmanager
async def typed_call(files=None, front=delegating_front, deep=specialist, transfers="connected"):
    """A call that has been greeted. With no `transfers`, its line cannot make any."""
    async with contextlib.AsyncExitStack() as stack:
        stand_ins = await stack.enter_async_context(providers(front, deep))
        folder = write_desk(stack.enter_context(tempfile.TemporaryDirectory()), files)
        service = load_service(folder, environ={**os.environ, **environment(stand_ins)})
        runtime = ServiceRuntime(service, text_only=True)
        stack.push_async_callback(runtime.aclose)
        await runtime.start()
        line = TextLine(transfers) if transfers else BareLine()
        call = TypedCall(runtime.call(line), line, stand_ins.chat)
        running = asyncio.create_task(call.control.run())
        try:
            await call.until("answered", "call_ended")
            yield call
        finally:
            call.control.hang_up()
            await running
            call.control.stop_waiting()
            await call.control.settled()
