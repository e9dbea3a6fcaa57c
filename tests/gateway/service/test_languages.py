import re
from pathlib import Path

import pytest

from audio.settings import TtsSettings
from audio.voice.piper import PiperSynthesiser
from gateway.errors import GatewayError
from gateway.runtime import ServiceRuntime
from gateway.service.languages import speaking
from holdless.language import language_for
from holdless.language.consent import Verdict, has_yes, read_consent
from holdless.language.cues import cues_for
from holdless.language.folders import BUILT_IN, CODES
from holdless.language.phrases import phrases_for
from subagents.runs.wording import wording_for
from tests.gateway.service.folders import TOOLS, faults, load
from tests.support.line import desk
from tests.support.scripts import Call

PAGE = (Path(__file__).parents[3] / "docs/guides/languages.md").read_text("utf-8")
DUTCH = dict(re.findall(r'```\w+ title="bank/(\S+)"\n(.*?)```', PAGE, re.DOTALL))
FOLDER = {name: text for name, text in DUTCH.items() if name.startswith("languages/")}
ITALIAN = {"service.yaml": "root: front\nlanguage: it-CH\n"}
CIAO = ITALIAN | {"languages/it/phrases.toml": 'goodbye = ["Ciao ciao."]'}
PAYING = {
    "tools.py": TOOLS,
    "agents/front.yaml": "use:\n  - agent: clerk\n    name: ask\n    examples: [Betaal.]\n",
    "agents/clerk.yaml": """
        description: Pays.
        use:
          - toolset: {name: bills, python: tools.py}
            only: [pay]
            confirm: true
    """,
}


def test_the_manuals_language_reaches_the_readers_while_its_service_speaks(tmp_path):
    service = load(tmp_path, DUTCH | PAYING)
    assert service.warnings == ()
    with speaking(service):
        assert phrases_for("nl-BE").goodbye == ("Tot ziens.",)
        assert wording_for("nl").not_done == "Goed, dat heb ik niet gedaan."
        assert language_for("nl").negates("Dat wil ik niet.")
        replies = ("Ja, dat klopt.", "Nee.", "Ja, als het gratis is.")
        verdicts = [read_consent(reply, "Zal ik doorgaan?", "nl").verdict for reply in replies]
        assert verdicts == [Verdict.YES, Verdict.NO, Verdict.OTHER]
    assert not has_yes("nl")
    assert phrases_for("nl") == phrases_for("en")


async def test_a_caller_confirms_a_write_in_a_language_that_the_service_brought():
    def clerk(prompt):
        return "Het is betaald." if prompt.result else Call("pay", {"payee": "Jan", "amount": 5})

    files = FOLDER | {
        "service.yaml": {"language": "nl"},
        "tools.py": "def pay(payee: str, amount: float) -> str:\n    '''Pay.'''\n    return 'ok'\n",
        "agents/accounts.yaml": {
            "use": [{"toolset": {"name": "bills", "python": "tools.py"}, "confirm": True}]
        },
    }
    async with desk(deep=clerk, files=files, examples=False) as line:
        caller = await line.call()
        await caller.say("Een payment aan Jan.")
        await caller.hears("Zal ik doorgaan?")
        await caller.hears_quiet(1)
        await caller.say("Ja, graag.")
        await caller.hears("Het is betaald.")


def test_confirm_is_refused_in_a_language_with_no_yes(tmp_path):
    [fault] = faults(tmp_path, PAYING | {"service.yaml": DUTCH["service.yaml"]})
    assert fault.startswith("agents/clerk.yaml:3: The tool `pay` has `confirm`, but `nl` has no")


def test_a_key_replaces_the_built_in_one_and_leaves_the_rest(tmp_path):
    usual = phrases_for("it"), cues_for("it").small_talk
    cues = '[small_talk]\r\nhello = "Ehilà"\r\n'.encode("utf-8-sig")
    with speaking(load(tmp_path, CIAO | {"languages/it/cues.toml": cues})):
        assert phrases_for("it").goodbye == ("Ciao ciao.",)
        assert phrases_for("it").hello == usual[0].hello
        assert cues_for("it").small_talk == usual[1] | {"hello": ("Ehilà",)}
    assert (phrases_for("it"), cues_for("it").small_talk) == usual


async def test_services_share_a_process_only_if_they_agree_on_a_language(tmp_path):
    own, copy, plain, english = (
        load(tmp_path / str(n), files) for n, files in enumerate((CIAO, CIAO, ITALIAN, {}))
    )
    with speaking(own), speaking(english):
        with speaking(copy), pytest.raises(GatewayError, match="different files in languages/it"):
            ServiceRuntime(plain, text_only=True)
        assert phrases_for("it").goodbye == ("Ciao ciao.",)
    await ServiceRuntime(plain, text_only=True).aclose()
    with speaking(own):
        assert phrases_for("it").goodbye == ("Ciao ciao.",)


@pytest.mark.parametrize("code", ["nl", "it"])
@pytest.mark.parametrize(
    ("name", "text", "fault"),
    [
        ("phrase.toml", "", "1: Unknown file. Did you mean `phrases.toml`?"),
        ("phrases.toml", '# Ours.\nhello = ["Hoi.\n', "2: This is not valid TOML"),
        ("phrases.toml", '#\nhelo = ["Hoi."]', "2: Unknown key `helo`. Did you mean `hello`?"),
        ("phrases.toml", '#\nhello = "Hoi."', "2: `hello` must be a list in which each item is a"),
        ("phrases.toml", 'is_it = ["Over {een}?"]', "1: `is_it` needs words, with {first}."),
        ("runs.toml", 'and = "en"\nwritten = "{}."', "2: `written` needs words, with {action}."),
        ("words.toml", 'common = "de"\nstemmer = "duch"', "2: This cannot be used: Stemming"),
        ("cues.toml", 'joint = "en"\nrefusal = "(niet"', "2: This cannot be used: missing )"),
        ("cues.toml", '[small_talk]\nhello = "Hoi"\nthanks = 3', "3: This cannot be used"),
        ("consent.npz", "Not weights.", "1: These are not a reader's weights."),
    ],
)
def test_a_fault_in_a_folder_is_reported_with_its_line(tmp_path, code, name, text, fault):
    [found] = faults(tmp_path, {f"languages/{code}/{name}": text})
    assert found.startswith(f"languages/{code}/{name}:{fault}")


def test_examples_with_an_unknown_label_are_reported_with_their_line(tmp_path):
    [found] = faults(tmp_path, {"languages/nl/consent.toml": '[examples]\nyes = "ja"\njes = "ja"'})
    assert found.startswith("languages/nl/consent.toml:3: This cannot be used: `examples.jes`")


def test_a_folder_is_named_by_a_code_with_no_region(tmp_path):
    [found] = faults(tmp_path, {"languages/pt-BR/words.toml": "", "languages/README.md": ""})
    assert found.startswith("languages/pt-BR:1: This is not a language's folder.")


def test_examples_beside_built_in_weights_get_a_warning(tmp_path):
    [warning] = load(tmp_path, {"languages/en/consent.toml": '[examples]\nyes = "aye"'}).warnings
    assert "consent.toml:1: Warning: These examples have no effect" in warning


@pytest.mark.parametrize("code", CODES)
def test_a_built_in_folder_is_whole_and_passes_as_a_services_own(tmp_path, code):
    files = {f"languages/{code}/{f.name}": f.read_bytes() for f in (BUILT_IN / code).iterdir()}
    assert load(tmp_path, files).warnings == ()
    for name in ("phrases", "runs"):
        assert language_for(code).table(name).keys() == language_for("en").table(name).keys()


def test_a_key_that_a_new_language_cannot_do_without_is_named(tmp_path):
    [found] = faults(tmp_path, {"languages/nl/speech.toml": 'num2words = "nl"\nminus = "min"'})
    assert found.startswith("languages/nl/speech.toml:1: This cannot be used: it lacks the key `")


@pytest.mark.parametrize(
    ("tag", "locale"), [("nl", "nl_BE"), ("pt", "pt_BR"), ("pt-PT", "pt_PT"), ("en_gb", "en_GB")]
)
def test_the_folder_and_the_region_choose_the_default_voice(tmp_path, tag, locale):
    with speaking(load(tmp_path, DUTCH)):
        assert locale in PiperSynthesiser(TtsSettings(), tag).name
