import re
from pathlib import Path

from gateway.service.loader import load_service
from gateway.service.starter import write_starter
from tests.gateway.transports.streams.carriers import TELNYX_PUBLIC_KEY

GUIDE = Path(__file__).parents[4] / "docs/phone.md"


def test_the_guides_settings_fit_a_new_service(tmp_path):
    added = "".join(re.findall(r"```yaml\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL))
    write_starter(tmp_path / "my-line", "bank")
    file = tmp_path / "my-line/service.yaml"
    file.write_text(file.read_text().replace("\ntransports:\n", f"\ntransports:\n{added}"))
    environ = dict.fromkeys(re.findall(r"\$\{(\w+)\}", added), "a-secret") | {
        "PUBLIC_URL": "https://voice.example.com",
        "TWILIO_ACCOUNT_SID": "AC0123",
        "TELNYX_PUBLIC_KEY": TELNYX_PUBLIC_KEY,
        "PLIVO_AUTH_ID": "MA0123",
    }
    transports = load_service(file.parent, environ=environ).settings.transports
    assert all((transports.twilio, transports.telnyx, transports.plivo, transports.sip.allow))
