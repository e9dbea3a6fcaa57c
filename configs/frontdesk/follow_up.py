"""What happens once a call is over. Put your own system's calls here."""

from gateway import EndedCall


def note_missed_visit(call: EndedCall) -> None:
    """A model has read what the caller wanted. Whether it was booked is a fact of the call."""
    wanted = call.outcome is not None and call.outcome.fields.get("wanted_visit")
    if wanted and not any(write.certain for write in call.writes):
        print(f"Call {call.info.id} wanted a visit, and none was booked.")
