import re
from pathlib import Path

from gateway.service.loader import load_service
from gateway.service.starter import write_starter
from tests.gateway.transports.streams.carriers import TELNYX_PUBLIC_KEY

DOCS = Path(__file__).parents[4] / "docs"


def transports_by(page, folder, **environ):
    """Those of a new clinic, once the page's files are written."""
    write_starter(folder / "my-line", "clinic")
    text = (DOCS / page).read_text(encoding="utf-8")
    for path, block in re.findall(r'```\w+ title="(.*?)".*?\n(.*?)```', text, re.DOTALL):
        with (folder / path).open("a", encoding="utf-8") as file:
            file.write(block)
    return load_service(folder / "my-line", environ=environ).settings.transports


def test_the_phone_guide_opens_twilio_and_its_api(tmp_path):
    twilio = transports_by("getting-started/phone.md", tmp_path).twilio
    assert twilio.auth_token and twilio.account_sid and twilio.public_url


def test_the_carriers_guide_opens_the_others(tmp_path):
    transports = transports_by(
        "guides/carriers.md",
        tmp_path,
        TELNYX_PUBLIC_KEY=TELNYX_PUBLIC_KEY,
        TELNYX_API_KEY="a-secret",
        PLIVO_AUTH_ID="MA0123",
        PLIVO_AUTH_TOKEN="a-secret",
    )
    assert transports.telnyx.api_key and transports.plivo.auth_id and transports.sip.allow
