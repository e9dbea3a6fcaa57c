"""Python runs this as each of a page's programs starts."""

import os

from subagents.local import settings

# The default is ten times the size, and would take a fifth of the suite's time.
settings.DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
# The embedded model gives way to all else, so beside the other tests it would hardly run.
os.nice = lambda increment: 0

if "STAND_IN_CHAT" in os.environ:
    from audio import endpoint
    from holdless.web import proxy_for
    from subagents.chat import server

    _OPENAI = "http://api.openai.com/v1"
    server.OPENAI_URL = _OPENAI
    server.proxy_for = lambda url: (
        os.environ["STAND_IN_CHAT"] if url.startswith(_OPENAI) else proxy_for(url)
    )
    endpoint.OPENAI_URL = os.environ["STAND_IN_SPEECH"]
