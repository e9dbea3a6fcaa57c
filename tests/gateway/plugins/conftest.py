import logging
import socket

import pytest

from tests.support.vendors import KEY, serving_vendors

WRONG_KEY = "a-wrong-key-1234"


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    """A plugin that looks up or dials any other host is stopped, and fails the test."""
    strays = []

    def guard(owner, name, host_in):
        real = getattr(owner, name)

        def guarded(*arguments, **options):
            host = host_in(*arguments)
            if not str(host).startswith(("127.", "localhost", "::1", "/")):
                strays.append(host)
                raise OSError(f"{host} is not on loopback.")
            return real(*arguments, **options)

        monkeypatch.setattr(owner, name, guarded)

    guard(socket, "getaddrinfo", lambda host, *_: host)
    guard(socket.socket, "connect", lambda _, address: address[0])
    yield
    assert not strays


@pytest.fixture
async def vendors(caplog):
    """The test fails if a key reaches the log."""
    caplog.set_level(logging.INFO)
    async with serving_vendors() as vendors:
        yield vendors
    logged = "".join(map(logging.Formatter().format, caplog.get_records("call")))
    assert KEY not in logged and WRONG_KEY not in logged
