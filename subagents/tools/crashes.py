"""What a developer is told of a tool's exception."""

import sysconfig
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from holdless.credentials import message_of

_OURS = Path(__file__).parents[1]
_LIBRARIES = tuple(Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib"))


def crash_of(error: BaseException, variables: Mapping[str, Any]) -> str:
    """The exception, its place, and its message without credentials. For no model of the call."""
    message = message_of(error, variables)
    return f"{_placed(error)}: {message}" if message else f"{_placed(error)}."


def _placed(error: BaseException) -> str:
    """At the author's innermost line."""
    places = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    theirs = [each for each in places if not Path(each[0].co_filename).is_relative_to(_OURS)]
    own = [each for each in theirs if not _is_library(each[0].co_filename)]
    if not theirs:
        return type(error).__name__
    code, line = (own or theirs)[-1]
    file = "/".join(Path(code.co_filename).parts[-2:])
    return f"{type(error).__name__} at {file}:{line}, in {code.co_name}"


def _is_library(filename: str) -> bool:
    return filename.startswith("<") or any(map(Path(filename).is_relative_to, _LIBRARIES))
