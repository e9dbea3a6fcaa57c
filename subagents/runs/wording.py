"""What the runtime itself says to the caller about tools, in each built-in language."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from subagents.runs.steps import Intent

_FIELD = re.compile(r"\{([^{}:]+)(?::([^{}]*))?\}")


@dataclass(frozen=True, slots=True)
class Wording:
    and_: str
    yes: str
    no: str
    request: str
    with_: str
    confirm: str
    details: str
    missing: str
    written: str
    unconfirmed: str
    already: str
    not_done: str
    not_again: str
    stopped: str
    failed: str
    timed_out: str
    lost: str

    def question_for(self, intent: Intent) -> str:
        titles = [_title(intent, name) for name in intent.missing]
        return intent.question or self.missing.format(self._listed(titles))

    def read_back(self, intent: Intent, arguments: Mapping[str, Any]) -> str:
        """A question that holds every argument that the model gave."""
        template = intent.rules.confirm
        if isinstance(template, str):
            question = self._filled(template, intent, arguments)
        else:
            question = self.confirm.format(self.action(intent, arguments))
            template = intent.rules.action or ""
        details = self._details(intent, besides=template) if template else ""
        return f"{self.details.format(details)} {question}" if details else question

    def action(self, intent: Intent, arguments: Mapping[str, Any]) -> str:
        """A tool call as a noun phrase."""
        if intent.rules.action:
            return self._filled(intent.rules.action, intent, arguments)
        named = self.request.format(_words(intent.call.name))
        details = self._details(intent)
        return self.with_.format(named, details) if details else named

    def summary(self, action: str, *, certain: bool) -> str:
        sentence = (self.written if certain else self.unconfirmed).format(action)
        return sentence[0].upper() + sentence[1:]

    def _details(self, intent: Intent, besides: str = "") -> str:
        named = {field[1] for field in _FIELD.finditer(besides)}
        return self._listed(
            [
                f"{_title(intent, name)} {self._spoken(value)}"
                for name, value in intent.call.arguments.items()
                if name not in named and value not in (None, "", [], {})
            ]
        )

    def _filled(self, template: str, intent: Intent, arguments: Mapping[str, Any]) -> str:
        def fill(field: re.Match[str]) -> str:
            value = arguments.get(field[1], intent.defaults.get(field[1]))
            return _formatted(value, field[2]) or self._spoken(value)

        return _FIELD.sub(fill, template)

    def _spoken(self, value: Any) -> str:
        match value:
            case None:
                return ""
            case bool():
                return self.yes if value else self.no
            case float() if value.is_integer():
                return str(int(value))
            case list():
                return self._listed([self._spoken(item) for item in value])
            case dict():
                return ", ".join(f"{_words(k)} {self._spoken(v)}" for k, v in value.items())
        return " ".join(str(value).split())

    def _listed(self, items: Sequence[str]) -> str:
        if len(items) < 2:
            return "".join(items)
        return f"{', '.join(items[:-1])} {self.and_} {items[-1]}"


def _formatted(value: Any, spec: str | None) -> str | None:
    """A `Decimal` argument may arrive as a string, and still takes a number's format."""
    if not spec or value is None:
        return None
    for convert in (lambda same: same, float):
        try:
            return format(convert(value), spec)
        except (ValueError, TypeError):
            continue
    return None


def _title(intent: Intent, name: str) -> str:
    return intent.titles.get(name) or _words(name)


def _words(name: str) -> str:
    return re.sub(r"[_.-]+|(?<=[a-z])(?=[A-Z])", " ", name).strip().lower()


_WORDINGS = {
    "en": Wording(
        and_="and",
        yes="yes",
        no="no",
        request="the {} request",
        with_="{}, with {}",
        confirm="Just to confirm: {}. Shall I go ahead?",
        details="Details: {}.",
        missing="Could you tell me the {}?",
        written="{} went through.",
        unconfirmed="I couldn't confirm whether {} went through. Please check before trying again.",
        already="I had already acted before your change.",
        not_done="All right, I haven't done that.",
        not_again="I haven't tried it a second time.",
        stopped="I've stopped, but some of it was already under way.",
        failed="Sorry, I couldn't finish that.",
        timed_out="Sorry, that took too long, and I couldn't finish it.",
        lost="Sorry, I lost track of that request, and I can't tell whether it was completed.",
    ),
    "pt": Wording(
        and_="e",
        yes="sim",
        no="não",
        request="o pedido {}",
        with_="{}, com {}",
        confirm="Só para confirmar: {}. Posso continuar?",
        details="Detalhes: {}.",
        missing="Pode me informar o seguinte: {}?",
        written="Concluí {}.",
        unconfirmed="Não consegui confirmar {}. Por favor, verifique antes de tentar de novo.",
        already="Eu já tinha avançado antes da sua alteração.",
        not_done="Certo, não fiz isso.",
        not_again="Não tentei uma segunda vez.",
        stopped="Parei, mas uma parte já estava em andamento.",
        failed="Desculpe, não consegui terminar isso.",
        timed_out="Desculpe, demorou demais e não consegui terminar.",
        lost="Desculpe, perdi o acompanhamento desse pedido e não sei se foi concluído.",
    ),
    "it": Wording(
        and_="e",
        yes="sì",
        no="no",
        request="la richiesta {}",
        with_="{}, con {}",
        confirm="Per conferma: {}. Procedo?",
        details="Dettagli: {}.",
        missing="Può indicarmi quanto segue: {}?",
        written="Ho completato {}.",
        unconfirmed="Non ho potuto confermare {}. La prego di verificare prima di riprovare.",
        already="Avevo già proceduto prima della sua modifica.",
        not_done="Va bene, non l'ho fatto.",
        not_again="Non ho fatto un secondo tentativo.",
        stopped="Ho interrotto, ma una parte era già in corso.",
        failed="Mi dispiace, non ho potuto completare l'operazione.",
        timed_out="Mi dispiace, ci è voluto troppo e non ho potuto finire.",
        lost="Mi dispiace, ho perso traccia della richiesta e non so se è stata completata.",
    ),
    "es": Wording(
        and_="y",
        yes="sí",
        no="no",
        request="la solicitud {}",
        with_="{}, con {}",
        confirm="Para confirmar: {}. ¿Continúo?",
        details="Detalles: {}.",
        missing="¿Puede indicarme lo siguiente: {}?",
        written="He completado {}.",
        unconfirmed="No pude confirmar {}. Por favor, compruébelo antes de intentarlo de nuevo.",
        already="Ya había actuado antes de su cambio.",
        not_done="De acuerdo, no lo he hecho.",
        not_again="No lo he intentado por segunda vez.",
        stopped="Me he detenido, pero una parte ya estaba en marcha.",
        failed="Lo siento, no pude terminarlo.",
        timed_out="Lo siento, tardó demasiado y no pude terminarlo.",
        lost="Lo siento, perdí el rastro de esa solicitud y no sé si se completó.",
    ),
}


def wording_for(language: str) -> Wording:
    return _WORDINGS.get(re.split(r"[-_]", language.lower())[0], _WORDINGS["en"])
