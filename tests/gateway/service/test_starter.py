"""`holdless init`, `holdless docs` and the schemas for editors."""

import json
import re
import shlex
import shutil

import jsonschema
import pytest
import yaml

from gateway.cli.editors import FILES, SHIPPED, editor_schema
from gateway.service import starter
from gateway.service.quickstart import QUICKSTART
from tests.gateway.service.folders import holdless, write

CONFIGS = starter.BANK.parent


def test_init_writes_a_bank_that_passes_check(tmp_path):
    folder = tmp_path / "new" / "my bank"
    assert holdless("init", folder).code == 0
    assert holdless("check", folder).out == "my bank: no faults.\n"
    page = (folder / QUICKSTART).read_text()
    for expected in ("# my bank", "```mermaid", "| front | answers calls", "requires verified"):
        assert expected in page


def test_init_writes_a_clinic_with_its_documents(tmp_path):
    assert "Wrote the clinic" in holdless("init", tmp_path, "--template", "clinic").out
    assert holdless("check", tmp_path).code == 0
    assert "search_documents" in (tmp_path / QUICKSTART).read_text()


def test_init_fills_a_fresh_repository_and_overwrites_nothing(tmp_path):
    (tmp_path / ".git").mkdir()
    assert holdless("init", tmp_path).code == 0
    (tmp_path / "service.yaml").write_text("mine")
    for target, cause in ((tmp_path, "not empty"), (tmp_path / "service.yaml", "not a folder")):
        ran = holdless("init", target)
        assert ran.code == 1 and cause in ran.err
    assert "cannot be written" in holdless("init", tmp_path / "service.yaml" / "bank").err
    assert (tmp_path / "service.yaml").read_text() == "mine"


def test_an_init_that_fails_half_way_can_be_run_again(tmp_path, monkeypatch):
    copy = shutil.copyfile

    def fill_the_disk(source, target):
        copy(source, target)
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as full:
        full.setattr(shutil, "copyfile", fill_the_disk)
        assert "No space left" in holdless("init", tmp_path).err
    assert holdless("init", tmp_path).code == 0


def test_the_quickstarts_commands_name_the_folder_as_a_shell_reads_it(tmp_path):
    folder = tmp_path / "Dana's $bank"
    holdless("init", folder)
    [block] = re.findall(r"```sh\n(.*?)```", (folder / QUICKSTART).read_text(), re.DOTALL)
    commands = [shlex.split(line) for line in block.splitlines() if not line.startswith("#")]
    assert all(str(folder) in command for command in commands)
    quick = [command[1:] for command in commands if command[1] in ("check", "docs")]
    assert [holdless(*command).code for command in quick] == [0, 0]


def test_docs_needs_no_variable_and_shows_no_secret(tmp_path, monkeypatch):
    monkeypatch.setenv("TOKEN", "hush-token")
    files = {
        "service.yaml": """
            root: front
            description: Uses ${TOKEN} | <b>
            models:
              m: {provider: openai, model: m, base_url: "http://a:hush@x", api_key: hush-key}
            transports: {twilio: {auth_token: "${NEVER_SET}"}}
        """,
        "agents/front.yaml": """
            instructions: The password is hush.
            use:
              - toolset: {mcp: {command: [server, --key, hush], env: {KEY: hush}}}
              - toolset:
                  tools:
                    find: {http: {url: "http://x/?key=hush", headers: {Authorization: hush}}}
        """,
    }
    assert holdless("docs", write(tmp_path, files)).code == 0
    page = (tmp_path / QUICKSTART).read_text()
    assert "hush" not in page
    assert r"Uses ${TOKEN} \| \<b\>" in page and "`NEVER_SET`" in page and "HTTP GET" in page


def test_the_quickstart_lists_what_other_services_may_use(tmp_path):
    folder = shutil.copytree(CONFIGS / "warehouse", tmp_path / "warehouse")
    assert holdless("docs", folder).code == 0
    page = (folder / QUICKSTART).read_text()
    assert "| warehouse/dispatcher/shipping | estimate_delivery(code, city), track_order" in page
    assert "warehouse/inventory" in page and "warehouse/routes" not in page


def test_quickstart_false_writes_no_page(tmp_path):
    folder = write(tmp_path, {"service.yaml": "root: front\nquickstart: false"})
    assert holdless("docs", folder, "--schemas").code == 0
    assert not (folder / QUICKSTART).exists()
    assert {file.stem for file in (folder / "schemas").iterdir()} == set(FILES)


def shipped(name):
    return json.loads((SHIPPED / f"{name}.json").read_text())


@pytest.mark.parametrize("name", FILES)
def test_the_shipped_schemas_are_current(name):
    assert shipped(name) == editor_schema(name), "Run `make docs`."


@pytest.mark.parametrize(
    ("name", "pattern"),
    [("service", "*/service.yaml"), ("agent", "*/agents/*.yaml"), ("test", "*/tests/*.yaml")],
)
def test_the_schemas_accept_the_examples_and_refuse_an_unknown_key(name, pattern):
    validator = jsonschema.Draft202012Validator(shipped(name))
    validator.check_schema(validator.schema)
    documents = [yaml.safe_load(file.read_text()) for file in CONFIGS.glob(pattern)]
    assert len(documents) >= 3
    for document in documents:
        validator.validate(document)
        assert not validator.is_valid(document | {"colour": "blue"})
