"""The tests of the manual notice what is wrong in a page."""

import pytest

from tests.docs.command_lines import command_lines, fault_in
from tests.docs.pages import Page
from tests.docs.reader import follow
from tests.docs.test_manual import leads_somewhere


@pytest.fixture
def read(tmp_path, closed_port):
    def run(*blocks, name="page.md"):
        (tmp_path / name).write_text("".join(f"```{block}\n```\n" for block in blocks))
        return follow(Page(tmp_path / name), tmp_path, closed_port)

    return run


async def test_files_variables_and_the_folder_carry_over(read):
    await read(
        'text title="a/b.txt"\none',
        'text title="a/b.txt" append\ntwo',
        "sh\ncd a\nWORD=three\nexport SOME_KEY=...",
        'sh skip="it would fail"\nfalse',
        'sh\ncat b.txt\necho "$WORD   and $SOME_KEY"',
        "text expect\none two\nthree and made-up-…",
        "sh fails\necho refused\nfalse  # as it should",
        "text expect\nrefused",
    )


@pytest.mark.parametrize(
    ("blocks", "fault"),
    [
        (["sh\nfalse\ntrue"], "page.md:1 exited with 1"),
        (["sh\nfalse | cat"], "exited with 1"),
        (["sh fails\ntrue"], "It was to fail"),
        (["sh\necho one", "text expect\ntwo"], "page.md:4: .'two'. not in the output"),
        (["sh background\necho broken"], "broken"),
        (["yaml\na: [b"], "page.md:1"),
        (["yaml\nlimits: {max_cals: 3}"], "unknown keys.*max_cals"),
        (["sh skipped\ntrue"], "the marks of a block"),
    ],
)
async def test_a_wrong_page_fails_with_its_line(read, blocks, fault):
    with pytest.raises(AssertionError, match=fault):
        await read(*blocks)


async def test_a_service_on_openai_is_checked_served_and_called(read):
    await read(
        'yaml title="line/service.yaml"\nroot: front\nmodels:\n'
        '  fast: &openai {provider: openai, model: gpt-6-luna, api_key: "${OPENAI_API_KEY}"}\n'
        "model: fast\nspeech:\n  stt: {<<: *openai, model: gpt-live-transcribe}\n"
        "  tts: {<<: *openai, model: gpt-realtime-2.1-mini, voice: marin}",
        'yaml title="line/agents/front.yaml"\ninstructions: Be brief.',
        "sh background\nholdless serve line",
        "text expect\nListening on http://127.0.0.1:8080",
        "sh\nholdless call http://127.0.0.1:8080 --say 'Are you open on Mondays?'",
        "text expect\nopen from Tuesday to Sunday",
        name="hosted.md",
    )


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ('echo "Hi" | holdless route bank --scores > out  # holdless is fine', None),
        ("A=b .venv/bin/holdless serve bank \\\n  --port $PORT 2> log", None),
        ("holdless serve bank --prot 80", "No such option: --prot"),
        ("cd a && holdless sreve bank", "No such command: sreve"),
        ("ExecStart=/opt/bin/holdless serve", "Missing argument 'DIR...'."),
        ("holdless init a --template shop", "Invalid value for '--template'"),
    ],
)
def test_a_command_line_is_found_and_parsed(line, fault):
    [words] = command_lines(line)
    assert fault in fault_in(words) if fault else fault_in(words) is None


def test_a_link_needs_its_file_and_its_heading(tmp_path):
    (origin := tmp_path / "a.md").write_text("# The `use` key\n## The `use` key\n")
    links = ["#the-use-key", "a.md#the-use-key-1", "a.md#use", "b.md"]
    assert [leads_somewhere(link, origin) for link in links] == [True, True, False, False]
