"""Free times, and booking, finding, moving and cancelling an appointment."""

from datetime import date, time
from typing import Literal

from subagents import BirthDate, PersonName, ToolError, tool

from . import diary

Treatment = Literal["check-up", "cleaning", "filling", "whitening"]
TODAY = {"today": "today"}
"""The call variable that holds the date in the service's `timezone`."""


@tool(read_only=True, inject=TODAY)
def free_times(day: date, today: date) -> str:
    """List the times that are free on a day.

    "What do you have on Monday?" "Is anything available tomorrow?"

    Args:
        day: Which day would you like?
    """
    return f"On {_day(day)} I have {_times(_free_on(day, today))}."


@tool(
    confirm="Shall I book a {treatment} for {name}, born {birth_date}, on {day} at {time}?",
    inject=TODAY,
)
def book_appointment(
    name: PersonName,
    birth_date: BirthDate,
    treatment: Treatment,
    day: date,
    time: time,
    today: date,
) -> str:
    """Book a new appointment.

    "I'd like to make an appointment." "Can I come in to see the dentist?"

    Args:
        name: What is the patient's full name?
        birth_date: What is the date of birth?
        treatment: Is it a check-up (exam), a cleaning (hygienist), a filling (cavity) or whitening?
        day: Which day would you like?
        time: What time would suit you?
    """
    _require_free(day, time, today)
    diary.appointments.append(diary.Appointment(name, birth_date, treatment, day, time))
    return f"You're booked for {_day(day)} at {_time(time)}."


@tool(read_only=True)
def find_appointment(name: PersonName, birth_date: BirthDate) -> str:
    """Tell a patient when their appointment is.

    "When is my appointment?" "What time am I booked in?"

    Args:
        name: What is the patient's full name?
        birth_date: What is the date of birth?
    """
    booked = _booked(name, birth_date)
    return f"Your {booked.treatment} is on {_day(booked.day)} at {_time(booked.time)}."


@tool(
    confirm="Shall I move the appointment for {name}, born {birth_date}, to {day} at {time}?",
    inject=TODAY,
)
def move_appointment(
    name: PersonName, birth_date: BirthDate, day: date, time: time, today: date
) -> str:
    """Move an existing appointment to another day or time.

    "I need to reschedule." "Can I change my appointment?"

    Args:
        name: What is the patient's full name?
        birth_date: What is the date of birth?
        day: Which day would you like to move it to?
        time: What time would suit you?
    """
    booked = _booked(name, birth_date)
    _require_free(day, time, today)
    booked.day, booked.time = day, time
    return f"Your {booked.treatment} is now on {_day(day)} at {_time(time)}."


@tool(confirm="Shall I cancel the appointment for {name}, born {birth_date}?")
def cancel_appointment(name: PersonName, birth_date: BirthDate) -> str:
    """Cancel an appointment.

    "I want to cancel my appointment." "I won't be coming."

    Args:
        name: What is the patient's full name?
        birth_date: What is the date of birth?
    """
    booked = _booked(name, birth_date)
    diary.appointments.remove(booked)
    return f"Your {booked.treatment} on {_day(booked.day)} is cancelled."


def _booked(name: str, birth_date: date) -> diary.Appointment:
    if booked := diary.find(name, birth_date):
        return booked
    raise ToolError("I can't find an appointment for that name and date of birth.")


def _free_on(day: date, today: date) -> list[time]:
    if day <= today or day.weekday() > 4 or not diary.free_on(day):
        raise ToolError(f"I have nothing on {_day(day)}. Which other day would you like?")
    return diary.free_on(day)


def _require_free(day: date, slot: time, today: date) -> None:
    if slot not in (free := _free_on(day, today)):
        raise ToolError(
            f"{_time(slot)} is not free. I have {_times(free)}. What time would suit you?"
        )


def _day(day: date) -> str:
    return f"{day:%A, %B} {day.day}"


def _time(slot: time) -> str:
    return f"{slot:%I:%M %p}".removeprefix("0")


def _times(slots: list[time]) -> str:
    *others, last = map(_time, slots)
    return f"{', '.join(others)} or {last}" if others else last
