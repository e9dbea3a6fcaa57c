"""The environment in which a page's commands run: its variables, ports and stand-ins."""

import contextlib
import importlib
import importlib.util
import os
import re
import shlex
import sys
from pathlib import Path
from unittest import mock
from urllib.parse import urlsplit

from tests.docs.pages import ROOT
from tests.gateway.transports.streams.carriers import TELNYX_PUBLIC_KEY
from tests.support import speech
from tests.support.hosted import KEY, hosted
from tests.support.ports import free_port

PLACEHOLDER = re.compile(r"^(?:export )?(\w+)=\S*(?:\.\.\.|…)[\"']?\s*?(?:#.*)?$", re.MULTILINE)
MADE_UP = {
    "OPENAI_API_KEY": KEY,
    "TELNYX_PUBLIC_KEY": TELNYX_PUBLIC_KEY,
    ".*_SID": "AC0123456789abcdef0123456789abcdef",
    ".*_AUTH_ID": "MA0123456789ABCDEFGH",
    ".*_NUMBER": "+15555550123",
    ".*_URL": "https://voice.example.com",
    ".*WEBHOOK_SECRET": "whsec_bWFkZS11cC1mb3ItdGhlLW1hbnVhbHMtdGVzdHM=",
}
"""Values that need a certain form, by a pattern of the variable's name."""
DEFAULT_PORT = "8080"


class Ports:
    """The ports that a page names, each with the free one that takes its place."""

    def __init__(self, text):
        named = re.findall(r"--(?:port|sip-port|stand-ins)[ =]([1-9]\d+)", text)
        self._free = {port: str(free_port()) for port in {DEFAULT_PORT, *named}}

    def swapped(self, text):
        text = re.sub(r"\bholdless serve(?= )", rf"\g<0> --port {DEFAULT_PORT}", text)
        return _replaced(text, self._free)

    def restored(self, text):
        return _replaced(text, {free: named for named, free in self._free.items()})


@contextlib.asynccontextmanager
async def environment(page, programs, closed_port):
    """`programs` is an empty folder, for the `holdless` and `python` of this checkout."""
    python = shlex.quote(sys.executable)
    for name, command in (("holdless", f"{python} -P -m holdless"), ("python", python)):
        (programs / name).write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        (programs / name).chmod(0o755)
    answers = _answers(page)
    inherited = {n: v for n, v in os.environ.items() if not re.search("(?i)_proxy$|_API_KEY$", n)}
    hub = urlsplit(os.environ.get("HF_ENDPOINT", "https://huggingface.co")).hostname
    variables = inherited | _made_up(page) | getattr(answers, "VARIABLES", {})
    variables |= dict.fromkeys(("http_proxy", "https_proxy"), f"http://127.0.0.1:{closed_port}")
    variables |= {
        "no_proxy": f"127.0.0.1,localhost,{hub},hf.co",
        "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": f"{Path(__file__).with_name('startup')}{os.pathsep}{ROOT}",
        "PYTHONUNBUFFERED": "1",
        "COLUMNS": "120",
    }
    if "openai" not in page.text.lower():
        yield variables
        return
    scripts = {name: getattr(answers, name) for name in ("fast", "deep") if hasattr(answers, name)}
    with mock.patch.object(speech, "KEY", KEY):
        async with hosted(**scripts) as chat, speech.SpeechProvider() as voices:
            yield variables | {
                "OPENAI_API_KEY": KEY,
                "STAND_IN_CHAT": chat.url.removesuffix("/v1"),
                "STAND_IN_SPEECH": voices.url,
            }
            assert not chat.refusals and not voices.refused


def _answers(page):
    name = f"tests.docs.answers.{page.path.stem.replace('-', '_')}"
    return importlib.import_module(name) if importlib.util.find_spec(name) else None


def _made_up(page):
    names = set(re.findall(r"\$\{([A-Z]\w*)\}", page.text))
    names -= set(re.findall(r"^(?:export )?(\w+)=", page.text, re.MULTILINE))
    names |= set(PLACEHOLDER.findall(page.text))
    return {name: _value_for(name) for name in names}


def _value_for(name):
    forms = (value for pattern, value in MADE_UP.items() if re.fullmatch(pattern, name))
    return next(forms, f"made-up-{name.lower()}-0123456789abcdef")


def _replaced(text, ports):
    return re.sub(r"(?<=[: =])\d+\b", lambda found: ports.get(found[0], found[0]), text)
