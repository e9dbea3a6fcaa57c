"""Outside programs that some tests drive."""

import os
import shutil

import pytest


def require(program):
    """The program's path. Without it the test is skipped, or fails where no skips are allowed."""
    path = shutil.which(program)
    if path is None:
        reason = f"{program} is not installed"
        if os.environ.get("HOLDLESS_NO_SKIPS") == "1":
            pytest.fail(reason)
        pytest.skip(reason)
    return path
