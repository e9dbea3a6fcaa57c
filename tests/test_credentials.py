"""An exception's message keeps what explains it, and loses whatever might be a credential."""

import json
import time

import pytest

from holdless.credentials import message_of, without_assigned_credentials

SETTINGS = {"CRM_LOGIN": "open sesame/now", "DB_PASS": "abcd", "REGION": "west"}


@pytest.fixture(autouse=True)
def settings(monkeypatch):
    for name, value in SETTINGS.items():
        monkeypatch.setenv(name, value)


@pytest.mark.parametrize(
    "message",
    [
        "'slot_7'",
        "'NoneType' object has no attribute 'next_available_appointment'",
        "no table in the west for ScheduledAppointmentSlot at http://crm.test/v1/slots",
        "spin=3, token: None",
    ],
)
def test_an_ordinary_message_is_left_as_it_is(message):
    assert message_of(ValueError(message), {}) == message


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("refused open sesame/now and abcd", "refused ${CRM_LOGIN} and ${DB_PASS}"),
        ("404 for /open%20sesame%2Fnow", "404 for /${CRM_LOGIN}"),
        ("no such visitor: swordfish", "no such visitor: ${authToken}"),
        ("postgres://ann:p@ss@db/main is down", "postgres://[redacted]@db/main is down"),
        ("401 for http://crm/a?sig=xy&n=1", "401 for http://crm/a?sig=[redacted]&n=[redacted]"),
        ("bad key sk-live-abcdef", "bad key [redacted]"),
        ("no /hooks/T0aB9xQ2mZ7kLp4Rv8Wc1Yd", "no /hooks/[redacted]"),
        ("{'Authorization': 'Basic YW5u'}", "{'Authorization': '[redacted]'}"),
        ("host=db password=hunter2 port=1", "host=db password=[redacted] port=1"),
        ("It failed.\n" + "x" * 980 + " open sesame/now", "It failed. …"),
    ],
)
def test_a_credential_is_masked(message, shown):
    assert message_of(ValueError(message), {"crm": [{"authToken": "swordfish"}]}) == shown


def test_json_stays_json():
    given = {"pin": 1234, "api_key": 'a"b', "secret": "[secret pin]", "token": None, "n": 1}
    masked = json.loads(without_assigned_credentials(json.dumps(given)))
    assert masked == given | {"pin": "[redacted]", "api_key": "[redacted]"}


@pytest.mark.parametrize("part", ['pin:"', "Aa", "a_", "://", "?a=", "\\"])
def test_no_text_takes_long(part):
    began = time.thread_time()
    message_of(ValueError((part * 1000)[:990] + "9"), {})
    without_assigned_credentials(part * 4000)
    assert time.thread_time() - began < 1
