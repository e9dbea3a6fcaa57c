"""Asks the caller for secret arguments. No model does, and a run sees only placeholders.

A model that asks in its own words must name the secret. An encoded form of a value is not found,
and neither is a spoken password that reads as a command or a request.
"""

import re
from collections.abc import Mapping
from typing import Any

from holdless.language.folders import language_for
from holdless.language.numbers import replaced
from holdless.language.secrecy import go_on, secrecy_for
from subagents.runs import results
from subagents.runs.results import Result, failure
from subagents.runs.state import RunState
from subagents.runs.steps import Intent, SecretArgument, Wanted
from subagents.runs.types import Answer
from subagents.runs.wording import wording_for
from subagents.vault import PLACEHOLDER, UNFINISHED, UNUSABLE, placeholders_in

MAX_MISSES = 3
MAX_GROUPS = 32
_ANY_PLACEHOLDER = re.compile(r"\[secret[^\]]*\]")


async def gather_secrets(
    intent: Intent, state: RunState, language: str, question: str = ""
) -> dict[str, str] | Result:
    """Each argument's placeholder, or why the tool cannot run. `question` is asked first."""
    for secret in intent.secrets:
        if secret.required and secret.name not in state.secrets:
            if refusal := await _ask(secret, intent.call.name, state, language, question):
                return refusal
            question = ""
    names = [secret.name for secret in intent.secrets]
    return {name: state.secrets[name] for name in names if name in state.secrets}


def secrets_among(arguments: Mapping[str, Any], intent: Intent) -> dict[str, str]:
    """Only what the run filled in: a placeholder that a model wrote is never resolved."""
    filled = (*(secret.name for secret in intent.secrets), *intent.rules.inject)
    given = {name: str(arguments.get(name)) for name in filled}
    return {name: text for name, text in given.items() if PLACEHOLDER.fullmatch(text)}


def only_repeats_a_secret(answer: Answer, language: str) -> bool:
    """Such a reply to a read-back is no yes, no refusal and no change."""
    rest, count = _ANY_PLACEHOLDER.subn(" ", answer.text)
    if answer.approved or answer.declined or not count:
        return False
    words = language_for(language)
    rest = replaced(rest, [(*span, " ") for span in secrecy_for(language).code_names(rest)])
    return not (words.subject(rest) or words.negates(rest))


async def _ask(
    secret: SecretArgument, tool: str, state: RunState, language: str, first: str
) -> Result | None:
    wording, wanted = wording_for(language), Wanted(tool, secret.name, secret.detail)
    own = secret.question or wording.missing.format(parameter=secret.title)
    question, misses = first or own, 0
    for _ in range(MAX_GROUPS):
        answer = await state.ask(question, detail=secret.detail, wanted=wanted)
        if answer is None:
            return results.NO_ANSWER
        if given := placeholders_in(answer.text):
            # The call cannot always tell two secrets of one shape apart. The question can.
            placeholder = given.get(secret.name) or next(iter(given.values()))
            if secret.name not in given:
                state.spend([placeholder])
            state.secrets[secret.name] = placeholder
            return None
        if UNFINISHED in answer.text:
            question = go_on(language)
        elif UNUSABLE not in answer.text:
            message = f"Not run: the caller gave no {secret.title}. Call it again to ask again."
            return failure("missing", message, question=question, caller_said=answer.text)
        elif (misses := misses + 1) < MAX_MISSES:
            question = f"{wording.not_understood} {own}"
        else:
            break
    return failure("failed", f"Not run: the caller could not give a valid {secret.title}.")
