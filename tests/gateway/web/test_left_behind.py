"""What is kept of a job's writes, to tell a caller whether it changed anything."""

from types import SimpleNamespace

from gateway.admission.unrecorded import UnrecordedCalls
from gateway.call.events import CallEvent
from gateway.web.endings import _changed
from holdless.plain import plain

PAID = {"tool": "pay", "summary": "Paid Ann 40 dollars.", "certain": True}


def test_a_list_of_writes_that_the_record_cut_short_is_still_read():
    doubtful = plain([PAID | {"certain": False}] * 500, 16_000)
    assert doubtful[-1] == "…" and _changed({"writes": doubtful}) == "maybe"


def test_without_records_none_of_a_write_s_words_are_kept():
    calls, subscribers = UnrecordedCalls(), []
    calls.follow("desk", "1", SimpleNamespace(subscribe=subscribers.append))
    subscribers[0](CallEvent(1, "job_ended", "Paid Ann.", data={"writes": [PAID]}))
    [kept] = calls.events("desk", "1")
    assert "Ann" not in str(kept) and _changed(kept) == "yes"
