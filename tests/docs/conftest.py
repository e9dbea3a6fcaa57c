"""The manual is run as a reader would follow it: each page in order, in an empty folder.

    pytest tests/docs -k guides/tools     # one page: its examples, links and command lines

The words after a fence's language say what happens to the block:

    yaml title="a/b.yaml"   Written to that path, whatever the language. A later block replaces it.
    yaml title="…" append   Added to the end of that file, which must exist.
    sh                      Run by bash. Each command must exit 0. `cd` and variables carry over.
    sh fails                The same, but the last command must fail.
    sh skip="why"           Not run. Its `holdless` command lines must still parse.
    sh background           Started, awaited until it prints "Ready.", and stopped at the page's
                            end or by the next `holdless serve`. `background="words"` awaits those.
    text expect             Each line must be in the output of the sh block before it, or come
                            to be there if that runs in the background. `…` matches anything, and
                            spacing does not count.
    yaml, python, json, toml   With no title, a fragment. It is parsed, and its keys must exist.

Ports. 8080, and any port given to `--port`, `--sip-port` or `--stand-ins`, is swapped for a free
one in commands and files, and swapped back in the output.

Variables. A `${NAME}` with no default that the page does not set gets a made-up value, and a line
such as `export NAME=...` is left out. See `surroundings.py`.

The embedded chat model is a smaller one than the default.

Outside hosts cannot be reached, but for the hub that the embedded models come from. On a page that
mentions OpenAI, `provider: openai` with no `base_url` reaches the strict stand-ins of
`tests/support`, which know `gpt-6-luna`, `gpt-6.2-sol` and OpenAI's speech models. To script them
for `guides/load-testing.md`, write `answers/load_testing.py` with `fast(prompt)` and
`deep(prompt)`, as `answers/hosted.py` does. Its `VARIABLES`, if any, replace the made-up ones.
"""

import pytest

from tests.docs.pages import ROOT, Page, page_paths


@pytest.fixture(params=page_paths(), ids=lambda path: path.relative_to(ROOT).as_posix())
def page(request):
    return Page(request.param)
