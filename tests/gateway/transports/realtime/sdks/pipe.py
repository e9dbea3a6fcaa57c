"""A client program's microphone and speaker: PCM on standard input, JSON lines on the output."""

import asyncio
import base64
import json
import os
import sys

RATE = 24000
FRAME_BYTES = 960
URL, SERVICE, KEY = sys.argv[1:]


def tell(kind, **fields):
    print(json.dumps({"type": kind, **fields}), flush=True)


def play(pcm):
    tell("audio", audio=base64.b64encode(pcm).decode())


async def microphone():
    reader = asyncio.StreamReader()
    protocol = asyncio.StreamReaderProtocol(reader)
    await asyncio.get_running_loop().connect_read_pipe(lambda: protocol, sys.stdin)
    tell("ready")
    while True:
        try:
            yield await reader.readexactly(FRAME_BYTES)
        except asyncio.IncompleteReadError:
            os._exit(0)


def _stay_on_loopback(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host != "127.0.0.1":
        tell("error", text=f"The client tried to reach {host}.")
        raise OSError("Only loopback may be reached.")


sys.addaudithook(_stay_on_loopback)
