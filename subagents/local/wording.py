"""The little that a small model's subagent says in words of its own."""

from subagents.grounding.mentions import language_of
from subagents.local.parameters import Parameter, spaced
from subagents.runs.wording import wording_for

_MOST_OPTIONS_ALOUD = 6
_CANNOT = {
    "en": "Sorry, I can't help with that here.",
    "pt": "Desculpe, não posso ajudar com isso aqui.",
    "it": "Mi dispiace, qui non posso aiutarla con questo.",
    "es": "Lo siento, no puedo ayudarle con eso aquí.",
}
_OR = {"en": "or", "pt": "ou", "it": "o", "es": "o"}
_AGAIN = {
    "en": "Sorry, I didn't get that.",
    "pt": "Desculpe, não entendi.",
    "it": "Scusi, non ho capito.",
    "es": "Perdón, no le he entendido.",
}


def cannot_help(language: str) -> str:
    return _in(_CANNOT, language)


def not_understood(language: str) -> str:
    return _in(_AGAIN, language)


def question_for(parameter: Parameter, language: str) -> str:
    if parameter.question:
        return parameter.question
    wording = wording_for(language)
    options = [spaced(str(option)) for option in parameter.options]
    if parameter.kind == "boolean":
        options = [wording.yes, wording.no]
    if not 1 < len(options) <= _MOST_OPTIONS_ALOUD:
        return wording.missing.format(parameter.title)
    listed = f"{', '.join(options[:-1])} {_in(_OR, language)} {options[-1]}"
    return wording.missing.format(f"{parameter.title}: {listed}")


def _in(sentences: dict[str, str], language: str) -> str:
    return sentences.get(language_of(language), sentences["en"])
