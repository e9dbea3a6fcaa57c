"""Outside programs that some tests drive."""

import os
import shutil
from pathlib import Path

import pytest

SDKS = Path(__file__).parents[2] / ".tools/sdks"


def require(program):
    """The program's path. Without it the test is skipped, or fails where no skips are allowed."""
    return shutil.which(program) or _lack(f"{program} is not installed")


def require_installed(name):
    """The same for a file of other makers' clients."""
    if not (SDKS / name).exists():
        _lack("run tests/gateway/transports/realtime/sdks/install first")
    return SDKS / name


def _lack(reason):
    if os.environ.get("HOLDLESS_NO_SKIPS") == "1":
        pytest.fail(reason)
    pytest.skip(reason)
