"""Checks the front's own wording of results."""

from collections.abc import Sequence
from dataclasses import replace

from gateway.gate.claims import LIKELY, POSSIBLE, SURE, statement_in
from gateway.gate.known import DATA, Known, mentions, outcome_of, subject_of
from gateway.gate.types import Situation
from holdless.language import language_for
from holdless.language.figures import figures_in, unsupported
from holdless.language.sentences import acts_of, named_in, sentence_model


def fault_in(
    sentences: Sequence[str], results: Sequence[str], language: str, situation: Situation
) -> str | None:
    """Why the rewording is unfaithful, in a sentence for the model, or None."""
    spoken, text = language_for(language), " ".join(sentences)
    known = Known(replace(situation, results=(*situation.results, *results)), spoken, language)
    if invented := known.unknown_figures(text):
        figures = ", ".join(text[each.start : each.end] for each in invented)
        return f"It has a figure that nobody gave: {figures}."
    subject, outcomes = subject_of(text, spoken), {outcome_of(result, spoken) for result in results}
    said = [acts_of(each, spoken) for each in map(statement_in, sentences) if each]
    done, failed = (max((acts[act] for acts in said), default=0) for act in ("done", "failed"))
    if outcomes == {"failed"} and failed < POSSIBLE and sentence_model(spoken):
        regrets = spoken.negates(text) or "failure" in named_in(text, "classes", spoken)
        offers_another = done < LIKELY and "?" in text and figures_in(text, language)
        if done > SURE or not (regrets or offers_another):
            return "It does not tell of a failure, but the result says that it failed."
    mixed = done > POSSIBLE or any(map(spoken.negates, results))
    if outcomes == {"done"} and failed > SURE and not mixed:
        return "It says that the request failed, but the result says that it succeeded."
    # The names and codes in data need not be words for the ear, but prose must leave a trace.
    # So must each of several results, or one of them could be left out.
    for result in results:
        shares = unsupported(text, [result], language) != unsupported(text, [], language)
        alike = outcome_of(result, spoken) and max(done, failed) > POSSIBLE
        lone_data = len(results) == 1 and DATA.match(result)
        if not (lone_data or shares or alike or mentions([result], subject, spoken)):
            return "It does not tell the caller the result."
    return None
