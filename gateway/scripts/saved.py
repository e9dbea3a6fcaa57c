"""A run's counts and figures as a file. It holds nothing that was said on the calls."""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, NonNegativeInt, ValidationError

from gateway.errors import GatewayError
from gateway.scripts.results import ScriptResult


class Counts(BaseModel):
    passed: NonNegativeInt
    failed: NonNegativeInt
    errors: NonNegativeInt


class SavedVerdicts(Counts):
    statement: str
    model: str


class SavedScript(Counts):
    name: str
    digest: str
    """Changes with what the script expects, and with the models that play and judge it."""
    caller_model: str | None = None
    model_verdicts: list[SavedVerdicts] = []
    answer_seconds: float | None = None
    tokens: int = 0
    cost: float | None = None
    has_unpriced_tokens: bool = False


class SavedRun(BaseModel):
    version: Literal[1]
    service: str
    finished: datetime
    audio: bool
    scripts: dict[str, SavedScript]


def saved_run(service: str, results: Sequence[ScriptResult], *, audio: bool) -> SavedRun:
    scripts = {result.script.key: _saved_script(result) for result in results}
    finished = datetime.now(UTC).replace(microsecond=0)
    return SavedRun(version=1, service=service, finished=finished, audio=audio, scripts=scripts)


def read_run(path: Path) -> SavedRun:
    try:
        return SavedRun.model_validate_json(path.read_bytes())
    except OSError as error:
        raise GatewayError(f"{path} cannot be read: {error.strerror}.") from None
    except ValidationError:
        raise GatewayError(f"{path} is not a run that `holdless test --save` wrote.") from None


def _saved_script(result: ScriptResult) -> SavedScript:
    script, plan = result.script, result.script.file.simulate
    caller = plan.model if plan else None
    judge = script.file.judge_model if script.first_judged() else None
    # A secret's few digits could be found again from a digest, so the caller's part is left out.
    checked = [
        each.model_dump(exclude={"say", "press"}, exclude_defaults=True, mode="json")
        for each, _ in script.expectations()
    ]
    written = json.dumps([checked, script.file.not_hear, caller, judge], sort_keys=True)
    counts = Counter((each.statement, each.model, each.status) for each in result.verdicts)
    return SavedScript(
        name=script.name,
        digest=hashlib.sha256(written.encode()).hexdigest()[:16],
        passed=result.count("pass"),
        failed=result.count("fail"),
        errors=result.count("error"),
        caller_model=caller,
        model_verdicts=[
            SavedVerdicts(
                statement=statement,
                model=model,
                passed=counts[statement, model, "pass"],
                failed=counts[statement, model, "fail"],
                errors=counts[statement, model, "error"],
            )
            for statement, model in dict.fromkeys(key[:2] for key in counts)
        ],
        answer_seconds=result.answer_seconds,
        tokens=result.tokens,
        cost=result.cost,
        has_unpriced_tokens=any(each.has_unpriced_tokens for each in result.attempts),
    )
