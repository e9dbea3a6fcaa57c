import aiohttp
import pytest

from gateway.records import reader, store
from gateway.records.reader import RecordReader, find_calls
from gateway.records.search import Query
from gateway.server import operator
from tests.gateway.explaining.records import CONCLUDED, PENDING, call_id, job, said, write_record
from tests.gateway.server.puppets import API_KEY, KEYS, OPERATOR_KEY, puppet_gateway
from tests.support.line import desk


def found(folder, words):
    return [call["id"] for call in find_calls([folder], Query(words), 50).calls]


@pytest.mark.parametrize(
    ("words", "numbers"),
    [
        ("DENTIST", [1]),
        ("tuesday dentist", [1]),
        ("tuesday", [3, 1]),
        ("dentist refund", []),
        ('"on tuesday"', [1]),
        ('"tuesday on"', []),
        ("dentist?", [1]),
        ("555 0123", [1]),
        (call_id(2), [2]),
        ("cafe", [2]),
        ("CAFÉ", [2]),
        ("l'addition", [2]),
        ("ЗАКАЗ", [2]),
        ("予約", [2]),
        ("zoe", [3]),
        ("ask_diary failed", [1]),
        ("c:\\u00e9", [2]),
        ("receptionist", []),
        ("type", []),
        (".*", []),
        ('"', [3, 2, 1]),
    ],
)
def test_a_search_finds_calls_by_what_a_person_would_remember(tmp_path, words, numbers):
    prompt = {"type": "model_exchange", "request": {"text": "You are a receptionist."}}
    booking = said("I need a dentist."), {"type": "reply", "text": "We can see you on Tuesday."}
    write_record(tmp_path, 1, *booking, prompt, *job("ask_diary", "failed"), caller="+15555550123")
    write_record(tmp_path, 2, said("Un café et l\u2019addition. Заказ. 予約したい c:\\u00e9"))
    write_record(tmp_path, 3, footers=[PENDING, CONCLUDED])
    assert found(tmp_path, words) == list(map(call_id, numbers))


def test_a_row_has_the_first_request_and_how_the_work_ended(tmp_path):
    declined = {"type": "tool_ended", "tool": "pay", "outcome": "declined"}
    events = said("Hello there."), said("Pay it."), *job("ask_payments", "done"), declined
    path = write_record(tmp_path, 1, *events, said("And what is left?"), *job("ask"), footers=[])
    row = RecordReader(path).row(Query("left"))
    assert (row["request"], row["found"], row["state"]) == ("Pay it.", "And what is left?", "cut")
    assert [tuple(each.values()) for each in row["jobs"] + row["tools_not_done"]] == [
        ("ask_payments", "done"),
        ("ask", "unknown"),
        ("pay", "declined"),
    ]


def test_the_last_footer_counts_even_in_a_record_too_long_to_scan(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "SCANNED_BYTES", 1000)
    filler = [{"type": "reply", "text": "word " * 2000}] * 40
    path = write_record(tmp_path, 1, said("A dentist."), *filler, footers=[PENDING, CONCLUDED])
    with path.open("a") as file:
        file.write('{"type": "record_end", "seconds"')
    summary = RecordReader(path).summary()
    assert summary.items() >= (CONCLUDED | {"state": "ended", "request": "A dentist."}).items()


@pytest.mark.parametrize("seconds", [0, 60])
async def test_paging_gives_each_match_once_however_little_time_a_page_has(monkeypatch, seconds):
    monkeypatch.setattr(operator, "PAGE_SECONDS", seconds)
    async with desk() as line, aiohttp.ClientSession(line.url) as http:
        for number in range(12):
            words = "A refund, please." if number % 2 else "Hello."
            write_record(store.folder_of(line.service), number, said(words))
        ids, page = [], {"next": ""}
        while "next" in page:
            query = {"q": "refund", "limit": 2, "before": page["next"]}
            page = await (await http.get("/v1/calls", params=query)).json()
            assert len(page["calls"]) <= (2 if seconds else 1)
            ids += [call["id"] for call in page["calls"]]
    assert ids == [call_id(number) for number in range(11, 0, -2)]


async def test_a_search_is_the_operator_s_and_has_a_stated_length():
    async with puppet_gateway(access=KEYS) as stage:
        assert (await stage.get("/v1/calls?q=refund", API_KEY)).status in (401, 403)
        refused = await stage.get(f"/v1/calls?q={'a' * 201}", OPERATOR_KEY)
        assert refused.status == 400
        assert "at most 200 characters" in await refused.text()
