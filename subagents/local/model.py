"""A model on this machine, behind the same seam as a hosted one. A small one is planned for."""

import asyncio
import secrets
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from datetime import datetime
from functools import partial
from typing import Any

from pydantic import ValidationError

from holdless.language.details import Setting
from holdless.language.phrases import phrases_for
from subagents.chat.settings import ModelSettings
from subagents.chat.types import (
    Brief,
    ChatEvent,
    ChatModel,
    ChatRequest,
    TextDelta,
    ToolCall,
    ToolNamed,
    ToolSchema,
    Usage,
)
from subagents.errors import ModelError, SubagentError
from subagents.local import talk
from subagents.local.answers import MAX_HEARD, Answers
from subagents.local.chooser import MAX_TOOLS, Chooser
from subagents.local.embedding import Embedder, open_embedder
from subagents.local.filler import Filler
from subagents.local.llama import Llama, Tally
from subagents.local.native import NativeModel
from subagents.local.oracle import Memory, Oracle, reading_prompt
from subagents.local.parameters import parameters_of
from subagents.local.plan import Call, Plan
from subagents.local.process import shared_process
from subagents.local.settings import DEFAULT_MODEL, LocalOptions
from subagents.local.steps import Returned, steps_of
from subagents.runs.steps import ASK_CALLER, REPORT_PROGRESS
from subagents.tools import validation

_READ_BY_THE_MODEL = ("phrase", "address", "number", "amount", "boolean")


def create_local_model(settings: ModelSettings) -> ChatModel:
    try:
        options = LocalOptions.model_validate(settings.options)
    except ValidationError as error:
        fault = error.errors()[0]
        raise SubagentError(
            f"The local model's option {fault['loc'][0]} is wrong: {fault['msg'].lower()}."
        ) from error
    name = settings.model or DEFAULT_MODEL
    return LocalModel(name, Llama(shared_process(name, options)), options)


class LocalModel:
    def __init__(self, name: str, llama: Llama, options: LocalOptions) -> None:
        self._name = name
        self._llama = llama
        self._matcher = options.matcher
        self._native = NativeModel(name, llama, options)
        self._memory = Memory()
        self._embedders: dict[str, Embedder] = {}

    async def start(self) -> None:
        await self._llama.start()

    async def warm(self, request: ChatRequest) -> None:
        """Have the model read every prompt that this agent will use, up to the caller's words."""
        if await self._native.is_chosen():
            await self._native.warm(request)
            return
        tools = _own_tools(request)
        if tools:
            chooser = await self._chooser(request, Oracle(self._llama, self._memory, Tally()))
            await chooser.likeness("")
            await self._llama.read_ahead(chooser.prompt(tools[:MAX_TOOLS], ""))
        wanted = [each for tool in tools for each in parameters_of(tool)]
        if any(each.kind in _READ_BY_THE_MODEL and not each.is_request for each in wanted):
            await self._llama.read_ahead(reading_prompt("", ""))
        if request.brief is None:
            await self._llama.read_ahead(talk.plain_turns(request.messages))

    async def stream(self, request: ChatRequest) -> AsyncGenerator[ChatEvent, None]:
        reply = self._native.stream if await self._native.is_chosen() else self._planned
        async with aclosing(reply(request)) as events:
            async for event in events:
                yield event

    async def aclose(self) -> None:
        await self._llama.aclose()

    async def _planned(self, request: ChatRequest) -> AsyncGenerator[ChatEvent, None]:
        tally = Tally()
        oracle = Oracle(self._llama, self._memory, tally)
        if request.brief is None:
            move: Call | str | None = await self._front_move(request, oracle)
        else:
            move = await self._subagent_move(request, request.brief, oracle, tally)
        if isinstance(move, Call):
            yield ToolNamed(move.tool)
            yield ToolCall(
                secrets.token_hex(5)[:9], move.tool, move.arguments, preface=move.preface
            )
        elif move is not None:
            yield TextDelta(move)
        else:
            async with aclosing(talk.talk(self._llama, request.messages, tally)) as pieces:
                async for piece in pieces:
                    yield TextDelta(piece)
        yield Usage(self._name, tally.read, tally.written)

    async def _front_move(self, request: ChatRequest, oracle: Oracle) -> Call | None:
        """A tool call if the caller's last words ask for one. Otherwise it is open talk."""
        turns = [each for each in request.messages if each["role"] == "user"]
        required = request.tool_choice == "required"
        may_call = required or (request.tool_choice == "auto" and request.messages[-1] in turns)
        if not (request.tools and turns and may_call):
            return None
        text = talk.text_of(turns[-1])[-MAX_HEARD:]
        chooser = await self._chooser(request, oracle)
        choice = await chooser.choose(text)
        # Handing a turn to an agent costs little if it is wrong. Hanging up does not.
        hands_over = any(each.is_request for each in parameters_of(choice.tool))
        if not (required or choice.sure or (hands_over and choice.plausible)):
            return None
        return Call(choice.tool.name, (await _filler(chooser).request(choice.tool, text)).values)

    async def _subagent_move(
        self, request: ChatRequest, brief: Brief, oracle: Oracle, tally: Tally
    ) -> Call | str:
        if not _own_tools(request):
            if brief.returns:
                return await self._typed(brief, [], tally)
            answer = await talk.answer(self._llama, brief, tally)
            return answer or phrases_for(brief.language).cannot_help[0]
        chooser = await self._chooser(request, oracle)
        plan = Plan(brief, chooser, _filler(chooser), partial(self._told, brief, tally))
        await plan.begin()
        steps = list(steps_of(request.messages, brief))
        for step in steps:
            await asyncio.sleep(0)  # Each takes a few milliseconds, which calls must not add up.
            await plan.take(step)
        move = plan.next_move(may_call=request.tool_choice != "none")
        if isinstance(move, Call):
            return move
        if brief.returns:
            return await self._typed(brief, [s for s in steps if isinstance(s, Returned)], tally)
        return move

    async def _told(self, brief: Brief, tally: Tally, result: Returned) -> str:
        if brief.returns:
            return ""
        asked = [brief.request, brief.corrections, brief.language, result.arguments, result.text]
        return await self._memory.recall(
            asked, lambda: talk.report(self._llama, brief, result, tally)
        )

    async def _typed(self, brief: Brief, results: Sequence[Returned], tally: Tally) -> str:
        schema: dict[str, Any] = brief.returns or {}
        if results and not validation.faults(results[-1].value, schema):
            return results[-1].text
        if (answer := await talk.typed_answer(self._llama, brief, results, tally)) is None:
            raise ModelError("The local model's answer held a figure that no tool returned.")
        return answer

    async def _chooser(self, request: ChatRequest, oracle: Oracle) -> Chooser:
        # A front's system message changes with its jobs, and would be read anew each time.
        brief = request.brief or Brief("")
        if brief.language not in self._embedders:
            self._embedders[brief.language] = await open_embedder(self._matcher, brief.language)
        embedder = self._embedders[brief.language]
        now = (brief.now or datetime.now()).replace(second=0, microsecond=0)
        setting = Setting(brief.language, now)
        return Chooser(oracle, embedder, brief.instructions, _own_tools(request), setting)


def _filler(chooser: Chooser) -> Filler:
    return Filler(Answers(chooser.oracle, chooser.embedder, chooser.language), chooser.setting)


def _own_tools(request: ChatRequest) -> list[ToolSchema]:
    return [tool for tool in request.tools if tool.name not in (ASK_CALLER, REPORT_PROGRESS)]
