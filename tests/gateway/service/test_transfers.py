import pytest

from tests.gateway.service.folders import faults, load


def service(entry):
    return {"service.yaml": f"root: front\ntransfers:\n  desk: {entry}\n"}


def test_a_destination_may_have_settings(tmp_path):
    entry = "{to: +1 555 0100, warm: true, hours: {Mon-Fri: 9:00-17:00}, closed: 2027-12-25}"
    desk = load(tmp_path, service(entry)).settings.transfers["desk"]
    assert (desk.to, desk.warm, desk.hours) == ("+15550100", True, {"Mon-Fri": ["9:00-17:00"]})
    assert [str(day) for day in desk.closed] == ["2027-12-25"]


@pytest.mark.parametrize(
    ("entry", "explanation"),
    [
        ("nobody", "must be a phone number"),
        ("{to: nobody}", "must be a phone number"),
        ("{warm: true}", "to"),
        ("{to: 5550100, wram: true}", "Did you mean"),
        ("{to: 5550100, ring_seconds: 0}", "ring_seconds"),
        ("{to: 5550100, hours: {weekdays: 9:00-17:00}}", "must name days"),
        ("{to: 5550100, hours: {mon: 9am-5pm}}", "24-hour clock"),
        ("{to: 5550100, hours: {mon: 9:00-25:00}}", "24-hour clock"),
        ("{to: 5550100, hours: {mon: []}}", "mon"),
        ("{to: 5550100, hours: 9:00-17:00}", "hours"),
        ("{to: 5550100, closed: [Christmas]}", "date"),
    ],
)
def test_bad_settings_are_explained(tmp_path, entry, explanation):
    (fault,) = faults(tmp_path, service(entry))
    print(fault)
    assert fault.startswith("service.yaml:3") and explanation in fault
