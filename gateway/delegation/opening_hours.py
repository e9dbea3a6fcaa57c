"""What a caller is told who asks for a person outside their hours."""

from datetime import datetime

from gateway.delegation.context import Context
from gateway.service.hours import next_open
from holdless.clock import moment_in
from holdless.language.details import Detail, spoken


def reopens(context: Context, name: str) -> tuple[datetime, str] | None:
    """If that destination is closed: when it opens, and a sentence that says so."""
    role, now = context.role, moment_in(context.variables)
    if now is None or (settings := role.transfer_settings.get(name)) is None:
        return None
    if (opens := next_open(settings.hours, settings.closed, now)) == now:
        return None
    today = opens.date() == now.date()
    sentence = context.rotate(role.phrases.opens_today if today else role.phrases.opens_later)
    day = spoken(opens.date(), Detail("date"), role.language, now.date())
    time = spoken(f"{opens:%H:%M}", Detail("time"), role.language)
    sentence = sentence.replace("{day}", day).replace("{time}", time)
    return opens.replace(tzinfo=None), sentence.replace("..", ".")
