"""When OpenAI's models end, as the installed `openai` package says.

The package gives the dates only in docstrings and is slow to import, so its files are read as text.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cache
from importlib.util import find_spec
from pathlib import Path

NEAR_DAYS = 180
_LISTS = (
    "shared/chat_model.py",
    "audio_model.py",
    "audio/speech_model.py",
    "realtime/audio_transcription.py",
    "realtime/realtime_session_create_request.py",
    "live/session_config.py",
)
_OPENAI = re.compile(r"\w+://([\w-]+\.)?api\.openai\.com([:/?]|$)", re.IGNORECASE)
_ANNOUNCEMENT = re.compile(r'- ((?:"[^"]+",? ?)+): Announced shutdown date: (\d{4}-\d\d-\d\d)')


@dataclass(frozen=True, slots=True)
class Shutdown:
    model: str
    day: date

    @property
    def past(self) -> bool:
        return self.day <= date.today()

    def __str__(self) -> str:
        verb = "was shut down" if self.past else "will be shut down"
        return f"The model {self.model} {verb} on {self.day}. Choose a newer one."


def is_openai(base_url: str | None) -> bool:
    """Whether an entry's `base_url` leads to OpenAI itself, in any region."""
    return not base_url or bool(_OPENAI.match(base_url))


def shutdown_of(
    model: str | None, base_url: str | None = None, announced: object = None
) -> Shutdown | None:
    """The model's shutdown, if that is past or near.

    `announced` is the `shutdown_date` that its server gave, which outranks the package. Another
    server may use the same names for its own models, so the package speaks only for OpenAI's host.
    """
    day = None
    if is_openai(base_url):
        day = shutdown_dates().get(model or "")
    with suppress(ValueError):
        day = date.fromisoformat(str(announced)[:10])
    return Shutdown(model or "", day) if day and (day - date.today()).days <= NEAR_DAYS else None


@cache
def shutdown_dates() -> dict[str, date]:
    """Every model that the package marks, however far off its end."""
    package = find_spec("openai")
    types = Path(package.origin).with_name("types") if package and package.origin else Path()
    files = [types / name for name in _LISTS]
    text = " ".join(" ".join(f.read_text("utf-8").split()) for f in files if f.is_file())
    return {
        model: date.fromisoformat(day)
        for models, day in _ANNOUNCEMENT.findall(text)
        for model in re.findall(r'"([^"]+)"', models)
    }
