"""Files as people save them."""

import codecs
import os
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gateway.service.loader import Needs, ServiceError, load_service
from tests.gateway.service.folders import faults, load, write

FRONT = "greeting: Olá, informação.\ninstructions: |\n  Be brief.\n  Be kind.\n"

SAVED = {
    "bom": codecs.BOM_UTF8 + FRONT.encode(),
    "crlf": FRONT.replace("\n", "\r\n").encode(),
    "cr": FRONT.replace("\n", "\r").encode(),
    "utf-16": FRONT.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": codecs.BOM_UTF16_BE + FRONT.encode("utf-16-be"),
    "utf-16 without a mark": FRONT.encode("utf-16-le"),
    "utf-32": FRONT.encode("utf-32"),
    "windows-1252": FRONT.encode("cp1252"),
    "decomposed accents": unicodedata.normalize("NFD", FRONT).encode(),
    "document markers": f"---\n{FRONT}...\n".encode(),
    "no last newline": FRONT.rstrip().encode(),
}


def front_of(service):
    return service.speakers[service.root], service.catalog.agents[service.root]


@pytest.mark.parametrize("way", SAVED)
def test_a_file_loads_the_same_however_it_was_saved(tmp_path, way):
    speaker, agent = front_of(load(tmp_path, {"agents/front.yaml": SAVED[way]}))
    assert speaker.greeting == "Olá, informação."
    assert agent.instructions.render({}) == "Be brief.\nBe kind."


@pytest.mark.parametrize(
    ("greeting", "encoding"),
    [
        ("AÇÃO", "utf-8"),
        ("Perché è così?", "cp1252"),
        ("“Hi” – it’s €5 ± 2…", "cp1252"),
        ("नमस्ते।", "utf-16"),
        ("你好 😀", "utf-16-be"),
    ],
)
def test_a_few_words_are_enough_to_read_a_file_right(tmp_path, greeting, encoding):
    saved = f"greeting: {greeting}".encode(encoding)
    speaker, _ = front_of(load(tmp_path, {"agents/front.yaml": saved}))
    assert speaker.greeting == greeting


@pytest.mark.parametrize(
    "content",
    [
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        b"greeting: a\0b",
        FRONT.encode("utf-16")[:-1],
    ],
)
def test_a_file_that_is_binary_or_cut_short_is_refused(tmp_path, content):
    [fault] = faults(tmp_path, {"agents/front.yaml": content})
    assert "plain text, in UTF-8" in fault


def test_yml_spaces_accents_and_editors_leftovers_do_no_harm(tmp_path):
    strays = (".#front.yaml", "front.yaml~", ".front.yaml.swp", "._front.yaml", "front.yaml.bak")
    service = load(
        tmp_path / "meu serviço",
        {
            "service.yaml": None,
            "service.yml": "root: front",
            "agents/front.yaml": "use: [{agent: cartões}]",
            unicodedata.normalize("NFD", "agents/cartões.yml"): "instructions: Cards.",
            **{f"agents/{name}": b"\x00\x05: [" for name in strays},
        },
    )
    assert set(service.catalog.agents) == {"meu serviço/front", "meu serviço/cartões"}
    assert list(front_of(service)[1].tools) == ["cartoes"]


def test_words_and_digits_that_yaml_would_convert_stay_text(tmp_path):
    service = load(
        tmp_path,
        {
            "service.yaml": """
                root: front
                language: no
                models: {m: {provider: openai, model: 4.10, api_key: 0123}}
                transfers: {desk: +15555550100, night: 0123, day: 5550100}
            """,
            "agents/front.yaml": "acknowledge: [Yes, No, True, 12:30, 1e3, 2024-01-02]",
        },
    )
    speaker, _ = front_of(service)
    assert speaker.phrases["acknowledge"] == ("Yes", "No", "True", "12:30", "1e3", "2024-01-02")
    assert speaker.language == "no"
    assert service.settings.transfers == {"desk": "+15555550100", "night": "0123", "day": "5550100"}
    model = service.settings.models["m"]
    assert (model.model, model.api_key.get_secret_value()) == ("4.10", "0123")


def test_options_keep_their_numbers_and_truth_values(tmp_path):
    options = "{temperature: 0.70, store: false, language: no, user: '7'}"
    text = f"root: front\nmodels: {{m: {{provider: openai, model: m, options: {options}}}}}"
    read = load(tmp_path, {"service.yaml": text}).settings.models["m"].options
    assert read == {"temperature": 0.7, "store": False, "language": "no", "user": "7"}


def test_one_value_is_a_list_of_one_and_a_blank_section_is_empty(tmp_path):
    files = {"agents/front.yaml": "acknowledge: One second, please.\nuse:\npolicy:\n"}
    assert front_of(load(tmp_path, files))[0].phrases == {"acknowledge": ("One second, please.",)}


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("use:\n\t- agent: a", 2, "tab"),
        ("instructions: |\n\tBe brief.", 2, "tab"),
        ("greeting: Hi\nnotice: No\ngreeting: Ho", 3, "Duplicate key `greeting`"),
        ("greeting: Hi\ndescription: Cards: lost or stolen", 2, "unquoted colon"),
        ("acknowledge:\n  - Note: wait", 2, "unquoted colon"),
        ("notice: Hi\ninstructions: {{name}} is calling", 2, "quotes"),
        ("instructions: {@TOOL: a} first", 1, "quotes"),
        ("use: [{agent: ${AGENT}}]", 1, "variable needs quotes"),
        ('greeting: "Hello\nnotice: Hi', 1, "never closed"),
        ("acknowledge: [One, Two\ngreeting: Hi", 1, "not closed"),
        ("replies: [{examples: [Hi], say: Hello, there}]", 1, "comma"),
        ("policy: {retries:2}", 1, "space"),
        ("greeting: Hi\nnotice:Hello\nlanguage: en", 2, "space"),
        ("policy:\n\u00a0\u00a0retries: 2", 2, "special spaces"),
        ("greeting:\u00a0Hi\nnotice: Hi", 1, "no-break space"),
        ("```yaml\ngreeting: Hi\n```", 1, "Markdown fence"),
        ("greeting: “Note: wait”", 1, "curly quotes"),
        ("greeting: Hi\n---\ngreeting: Ho", 3, "second YAML document"),
        ("greeting: Hi\n<<<<<<< HEAD\nnotice: Hi", 2, "merge conflict"),
        ("- greeting: Hi", 1, "mapping"),
        ("# nothing yet", 1, "empty"),
        ("notice: Hello, {{name}}.", 1, "spoken as written"),
        ("greeting: Hello, {{name.", 1, "only as {{name}}"),
    ],
)
def test_a_slip_of_syntax_is_named_with_its_line(tmp_path, text, line, cause):
    fault = faults(tmp_path, {"agents/front.yaml": text})[0]
    assert fault.startswith(f"agents/front.yaml:{line}:") and cause in fault


def test_text_that_a_comment_cuts_short_is_a_warning(tmp_path):
    [warning] = load(
        tmp_path, {"agents/front.yaml": "greeting: Press #1\nnotice: Hi # ok"}
    ).warnings
    assert "front.yaml:1:" in warning and "quotes" in warning


def test_yaml_builds_no_objects(tmp_path):
    made = tmp_path / "made"
    text = f"greeting: !!python/object/apply:os.mkdir [{made}]"
    [fault] = faults(tmp_path, {"agents/front.yaml": text})
    assert "tags are not allowed" in fault and not made.exists()


ALIASES = "a0: &a0 [x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (ALIASES, "20,000 values"),
        ("a: " + "[" * 100_000, "40 levels"),
        ("#" * 1_000_001, "1,000,000 bytes"),
        ("a: &a [*a]", "no finished anchor"),
        ("instructions: " + "a {{b}} " * 501, "500 references"),
    ],
    ids=["aliases", "nesting", "size", "recursion", "references"],
)
def test_a_file_past_a_limit_is_refused_with_that_limit(tmp_path, text, limit):
    [fault] = faults(tmp_path, {"agents/front.yaml": text})
    assert limit in fault


def test_two_files_of_one_name_are_a_fault(tmp_path):
    found = faults(tmp_path, {"agents/front.yml": "greeting: Hi", "service.yml": "root: front"})
    assert [fault.split(":")[0] for fault in found] == ["agents/front.yml", "service.yml"]


HOSTED = {
    "service.yaml": """
        root: front
        models:
          m:
            provider: openai
            model: ${MODEL:-small}
            api_key: ${KEY}
        limits: {max_calls: "${CALLS:-7}"}
    """
}


def test_variables_come_from_the_environment_then_dotenv_then_defaults(tmp_path):
    dotenv = "export KEY='a#b${c}' # note\r\nMODEL=from-file\r\n".encode("utf-16")
    service = load(tmp_path, HOSTED | {".env": dotenv}, MODEL="from-process")
    model = service.settings.models["m"]
    assert (model.model, model.api_key.get_secret_value()) == ("from-process", "a#b${c}")
    assert service.settings.limits.max_calls == 7
    assert "KEY" not in os.environ


def test_an_unset_variable_is_reported_once_and_even_docs_needs_the_root(tmp_path):
    files = {"service.yaml": "root: ${ROOT}\ndescription: ${ROOT}"}
    [fault] = faults(tmp_path, files)
    assert fault.startswith("service.yaml:1: The variable ROOT is not set")
    with pytest.raises(ServiceError, match="ROOT"):
        load(tmp_path, files, Needs.NOTHING)


def test_a_variables_value_is_never_read_as_yaml_or_as_a_reference(tmp_path):
    value = "x: [{@TOOL: nothing}, {{caller}}, ${OTHER}]"
    files = {"agents/front.yaml": "instructions: Say ${NOTE} $${KEPT}"}
    _, agent = front_of(load(tmp_path, files, NOTE=value))
    assert agent.instructions.render({"caller": "Dana"}) == f"Say {value} ${{KEPT}}"


def test_an_unset_variable_stops_only_what_needs_it(tmp_path):
    twilio = 'transports: {twilio: {auth_token: "${TOKEN}", public_url: "${URL}"}}'
    files = {"service.yaml": HOSTED["service.yaml"] + f"    {twilio}\n"}
    assert [fault.split()[3] for fault in faults(tmp_path, files, KEY="k")] == ["TOKEN", "URL"]
    assert load(tmp_path, files, Needs.CALL, KEY="k").settings.transports.twilio is None
    assert load(tmp_path, files, Needs.NOTHING).variables == ("KEY", "TOKEN", "URL")
    with pytest.raises(ServiceError, match="KEY is not set"):
        load(tmp_path, files, Needs.CALL, KEY="")


@pytest.mark.parametrize(
    "text",
    [
        "root: ${KEY}",
        "root: front\nmodel: ${KEY}",
        "root: front\nlimits: {max_calls: '${KEY}'}",
        "root: front\nmodels: {m: {provider: '${KEY}'}}",
        "root: front\nmodels: {m: {provider: openai, apikey: sk-hush-1234}}",
        "root: front\nmodels: {m: {provider: openai, api_key:sk-hush-1234}}",
        "root: front\nmodels: {m: {provider: openai, api_key sk-hush-1234}}",
        "root: front\nmodels: {m: {provider: openai, api_key: [sk-hush-1234]}}",
        "root: front\nmodels:\n  m:\n    api_key: sk-hush-1234: x",
        "root: front\nmodels: {m: {provider: openai, base_url: 'me:sk-hush-1234@host'}}",
    ],
)
def test_no_message_holds_a_secret(tmp_path, text):
    assert "hush" not in "".join(faults(tmp_path, {"service.yaml": text}, KEY="sk-hush-1234"))


KEYS = st.sampled_from(
    """root models model provider fallback options speech stt toolsets tools python http url mcp
    command args returns type properties required items use agent toolset only name export
    passthrough confirm inject instructions file policy transfer_to manners front m""".split()  # noqa: SIM905
)
VALUES = st.recursive(
    KEYS | st.sampled_from(["", "1", "true", "'${X}'", "a/b/c", "'{a}'", "'http://[x'", "object"]),
    lambda inner: (
        st.lists(inner, max_size=2).map(lambda each: f"[{', '.join(filter(None, each))}]")
        | st.dictionaries(KEYS, inner, max_size=3).map(
            lambda each: "{" + ", ".join(f"{key}: {value}" for key, value in each.items()) + "}"
        )
    ),
    max_leaves=8,
)
SPOTS = st.sampled_from(
    [
        ("service.yaml", "%s"),
        ("service.yaml", "{root: front, models: {m: %s}, speech: {stt: %s}}"),
        ("service.yaml", "{root: front, toolsets: {t: %s}}"),
        ("service.yaml", "{root: front, toolsets: {t: {mcp: %s}}}"),
        ("agents/front.yaml", "%s"),
        ("agents/front.yaml", "{use: [%s]}"),
        ("agents/front.yaml", "{use: [{toolset: %s}]}"),
        ("agents/front.yaml", "{export: {t: {tools: {a: %s}}}}"),
        ("agents/front.yaml", "{export: {t: {tools: {a: {args: %s, returns: %s}}}}}"),
    ]
)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(spot=SPOTS, value=VALUES)
def test_any_shape_of_file_loads_or_is_refused_with_faults(tmp_path_factory, spot, value):
    folder = write(tmp_path_factory.mktemp("any") / "desk", {spot[0]: spot[1].replace("%s", value)})
    try:
        assert load_service(folder, environ={}).root == "desk/front"
    except ServiceError as error:
        assert error.faults
