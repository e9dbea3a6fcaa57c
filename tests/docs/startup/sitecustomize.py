"""Python runs this as it starts. It has a page's programs take the stand-ins for OpenAI."""

import os

from audio import endpoint
from holdless.web import proxy_for
from subagents.chat import server

_OPENAI = "http://api.openai.com/v1"
server.OPENAI_URL = _OPENAI
server.proxy_for = lambda url: (
    os.environ["STAND_IN_CHAT"] if url.startswith(_OPENAI) else proxy_for(url)
)
endpoint.OPENAI_URL = os.environ["STAND_IN_SPEECH"]
