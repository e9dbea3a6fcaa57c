"""Small services written for one test, and the command line run on them."""

import contextlib
import io
import sys
from textwrap import dedent
from unittest.mock import patch

import pytest

from gateway.cli.main import main
from gateway.service.loader import Needs, ServiceError, load_service
from tests.support.commands import Finished

TOOLS = '''
    from subagents import tool

    def balance(account: str = "checking") -> str:
        """Give an account's balance."""
        return "Forty dollars."

    def pay(payee: str, amount: float, customer: str = "") -> str:
        """Pay a bill."""
        return "Paid."

    def _private(): ...
'''


def write(folder, files):
    """A service whose root is `front`, with these files added or replaced."""
    usual = {"service.yaml": "root: front\n", "agents/front.yaml": "instructions: Be brief.\n"}
    for name, content in (usual | files).items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if content is not None:
            text = content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode()
            path.write_bytes(text)
    return folder


def load(folder, files, needs=Needs.SERVE, **environ):
    return load_service(write(folder, files), needs, environ)


def faults(folder, files, **environ):
    """Each as `FILE:LINE: message`, from the service's folder."""
    with pytest.raises(ServiceError) as raised:
        load(folder, files, **environ)
    return [str(fault).removeprefix(f"{folder}/") for fault in raised.value.faults]


def holdless(*arguments):
    """The command, in this process. An exception that it would print a traceback for escapes."""
    out, err = io.StringIO(), io.StringIO()
    with (
        patch.object(sys, "argv", ["holdless", *map(str, arguments)]),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        pytest.raises(SystemExit) as exited,
    ):
        main()
    return Finished(exited.value.code, out.getvalue(), err.getvalue())
