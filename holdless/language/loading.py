"""Readies a language before its first call. Each reader keeps what it builds on first use."""

from typing import get_args

from holdless.language.answering import read_opening
from holdless.language.consent import read_consent
from holdless.language.cues import cues_for
from holdless.language.details import Detail, Kind, Setting, find, is_complete, read_answer
from holdless.language.dictated import dictated
from holdless.language.dictation import digit_runs
from holdless.language.figures import figures_in
from holdless.language.folders import CODES, language_for
from holdless.language.hearing import word_lists
from holdless.language.phrases import phrases_for
from holdless.language.secrecy import secrecy_for
from holdless.language.sentences import acts_of
from holdless.language.speakable import speakable
from holdless.language.turns import read_turn

_SAMPLE = "Café one, 12 $3.50 4% 10:30 2026-01-31 A1B2 3rd 1234567."


def load(tag: str) -> None:
    """This blocks, for seconds if a reader must be fitted. It raises if the data is unsound."""
    language = language_for(tag)
    language.table("runs")
    language.subject(_SAMPLE)
    phrases_for(tag)
    word_lists(tag)
    cues_for(tag).root("")
    figures_in(_SAMPLE, tag)
    digit_runs(_SAMPLE)
    secrecy_for(tag)
    read_opening(_SAMPLE, tag)
    for code in (tag, *CODES):
        dictated(_SAMPLE, code)
    speakable(_SAMPLE, tag)
    for detail in map(Detail, get_args(Kind)):
        read_answer(_SAMPLE, detail, Setting(tag, said=_SAMPLE))
        find(_SAMPLE, detail, Setting(tag))
        is_complete(_SAMPLE, detail, tag)
    read_consent(_SAMPLE, _SAMPLE, tag)
    for each in (language, language_for("en")):  # A front may slip into English.
        acts_of(_SAMPLE, each)
    # Only a turn with one of these words reaches the second of its readers.
    read_turn(f"{_SAMPLE} {language.table('again').get('words', '')}", tag)
