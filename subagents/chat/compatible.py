"""One attempt at a reply from OpenAI, or from a server that is compatible with it."""

import asyncio
import json
import logging
from collections.abc import AsyncGenerator, Iterable
from contextlib import aclosing, suppress
from typing import Any

import aiohttp

from holdless.shutdowns import shutdown_of
from holdless.web import read_up_to, retry_after
from subagents.chat.bodies import Body, body_for
from subagents.chat.dialect import Dialect, first_guess, mended
from subagents.chat.faults import BadReply, PassingFault
from subagents.chat.history import trial
from subagents.chat.llama_cpp import fit_to_template, template_abilities
from subagents.chat.reply import BrokenArguments, Parser, ReplyParser
from subagents.chat.responses import ResponseParser
from subagents.chat.server import Server
from subagents.chat.settings import ModelSettings
from subagents.chat.sse import DONE, DocumentReader
from subagents.chat.types import ChatEvent, ChatRequest
from subagents.errors import ModelError

logger = logging.getLogger(__name__)

MAX_RESPONSE_BYTES = 16 * 1024 * 1024
_PROBE_SECONDS = 5.0
_TRAILER_SECONDS = 0.25
_ERROR_BYTES = 8192
_MOST_ASKINGS = 8


class CompatibleModel:
    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._server = Server(settings)
        self._name = self._server.name
        self._abilities: dict[str, bool] = {}
        self._dialects = {
            hurried: first_guess(settings, self._server, hurried=hurried)
            for hurried in (True, False)
        }

    async def start(self) -> None:
        """Open a connection, and learn whether the key is taken and the model is served."""
        listed = await self._listed()
        name, url = self._settings.model or "", self._settings.base_url
        shutdown = shutdown_of(name, url, listed.get(name))
        if shutdown and shutdown.past and listed.get(name):
            raise ModelError(str(shutdown))
        if shutdown and shutdown != shutdown_of(name, url):  # Else the service's check has said it.
            logger.warning("%s", shutdown)
        if listed and name not in listed:  # Some servers answer to names that they do not list.
            await self._try(ChatRequest(()))

    async def warm(self, request: ChatRequest) -> None:
        """Have OpenAI refuse an agent's tools or settings now, rather than on a call."""
        if self._server.is_openai:
            await self._try(request)

    async def stream(self, request: ChatRequest) -> AsyncGenerator[ChatEvent, None]:
        used_ids = [message.get("tool_call_id", "") for message in request.messages]
        tools = {tool.name for tool in request.tools}
        try:
            response, dialect = await self._open(request)
            kind = ReplyParser if dialect.api == "chat" else ResponseParser
            parser = kind(self._settings.model or "", tools, used_ids, self._server.mark)
            async with response, aclosing(_read(response)) as chunks:
                async for chunk in chunks:
                    if chunk.get("error") or "error" in (chunk.get("object"), chunk.get("type")):
                        raise self._server.failure(chunk)
                    for event in parser.feed(chunk):
                        yield event
                    if parser.error:
                        raise self._server.failure(parser.error)
                    if parser.finished or (chunk is DONE and dialect.api == "chat"):
                        break
                else:
                    raise PassingFault(f"{self._name} broke off its reply.")
                # Some servers say `stop` after each of several tool calls.
                for event in await self._trailer(chunks, parser):
                    yield event
            for call in parser.calls():
                yield call
        except (aiohttp.ClientError, TimeoutError) as error:
            raise self._server.unreachable(error) from None
        except BrokenArguments:
            raise BadReply(f"{self._name} wrote a tool call that is not valid JSON.") from None
        except (ValueError, TypeError, AttributeError, KeyError, RecursionError):
            raise PassingFault(f"{self._name} did not answer with a chat completion.") from None
        if parser.usage is not None:
            yield parser.usage

    async def aclose(self) -> None:
        await self._server.aclose()

    async def _listed(self) -> dict[str, object]:
        """The server's models, if it lists them, each with its shutdown date."""
        try:
            async with asyncio.timeout(_PROBE_SECONDS), self._server.send("GET", "models") as got:
                said = (await read_up_to(got, MAX_RESPONSE_BYTES)).decode(errors="replace")
        except (aiohttp.ClientError, TimeoutError) as error:
            raise self._server.unreachable(error) from None
        # A key restricted to completions may not list models.
        if self._server.refuses_key(got.status, said) and "scope" not in said:
            raise self._server.refusal(got.status, said)
        if '"llamacpp"' in said:
            self._abilities = await template_abilities(self._server)
        with suppress(ValueError, TypeError, AttributeError, KeyError, RecursionError):
            dates = {each["id"]: each.get("shutdown_date") for each in json.loads(said)["data"]}
            # Gemini lists `models/NAME`, and Ollama `NAME:latest`.
            short = {k.removeprefix("models/").removesuffix(":latest"): v for k, v in dates.items()}
            return dates | short
        return {}

    async def _try(self, request: ChatRequest) -> None:
        """Raise a refusal. A model that is only slow or busy passes."""
        with suppress(TimeoutError, PassingFault):
            async with asyncio.timeout(_PROBE_SECONDS), aclosing(self.stream(trial(request))) as it:
                await anext(it, None)

    async def _trailer(self, chunks: AsyncGenerator[Any, None], parser: Parser) -> list[ChatEvent]:
        """Read on briefly: usage comes last, and only a drained connection is used again."""
        events: list[ChatEvent] = []
        with suppress(TimeoutError, ValueError, aiohttp.ClientError):
            async with asyncio.timeout(_TRAILER_SECONDS) as deadline:
                async for chunk in chunks:
                    if more := list(parser.feed(chunk)):
                        events += more
                        deadline.reschedule(asyncio.get_running_loop().time() + _TRAILER_SECONDS)
        return events

    async def _open(self, request: ChatRequest) -> tuple[aiohttp.ClientResponse, Dialect]:
        """Ask again while a refusal says what to change, and remember only a change that worked."""
        hurried, settings, server = request.brief is None, self._settings, self._server
        first = self._dialects[hurried]
        candidates: Iterable[Dialect] = [first]
        sent: list[Body] = []
        refusal = ModelError()
        while True:
            bodies = ((each, body_for(request, settings, each, server.mark)) for each in candidates)
            dialect, body = next((each for each in bodies if each[1] not in sent), (first, None))
            if body is None:
                raise refusal
            sent.append(body)
            path = "chat/completions" if dialect.api == "chat" else "responses"
            fitted = fit_to_template(body, self._abilities) if dialect.api == "chat" else body
            response: aiohttp.ClientResponse = await server.send("POST", path, fitted)
            if response.status == 200:
                break
            async with response:
                said = (await read_up_to(response, _ERROR_BYTES)).decode(errors="replace")
            if response.status != 404 or dialect.api == first.api:  # It may lack the other API.
                refusal = server.refusal(response.status, said, retry_after(response))
            mendable = response.status in (400, 422) and len(sent) < _MOST_ASKINGS
            candidates = mended(dialect, settings, said) if mendable else ()
        if len(sent) > 1:
            self._dialects[hurried] = dialect.lasting()
        for option in (dialect.omitted - first.omitted) & settings.options.keys():
            logger.warning("%s refuses the option %s, which is left out.", self._name, option)
        return response, dialect


async def _read(response: aiohttp.ClientResponse) -> AsyncGenerator[Any, None]:
    reader = DocumentReader()
    received = 0
    async for data in response.content.iter_any():
        received += len(data)
        if received > MAX_RESPONSE_BYTES:
            raise ValueError("the response is too large")
        for document in reader.feed(data):
            yield document
    for document in reader.finish():
        yield document
