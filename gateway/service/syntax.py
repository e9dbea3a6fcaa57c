"""The cause of a YAML syntax error, in an author's terms. No line is quoted: it may hold a key."""

import re

import yaml

MAX_DEPTH = 40
TOO_DEEP = f"The nesting is deeper than the limit of {MAX_DEPTH} levels."

_KEY = r"^\s*(?:- +)?(?:[\w-]+: +)"
_TAB = "A tab is used where YAML needs spaces. Indent with spaces."
_CAUSES = (
    (r"^ *(?:-)?\t", _TAB),
    (r"^ *[\u00a0\u2000-\u200b\u3000]", "The line is indented with special spaces. Retype them."),
    (r"^[^#]*?[:-][\u00a0\u2000-\u200b\u3000]", "A no-break space stands for a space. Retype it."),
    (r"^ *```", "A Markdown fence was pasted with the YAML. Remove the ``` lines."),
    (r"^(?:<{7}|={7}|>{7})", "A merge conflict is left in the file. Resolve it."),
    (
        r"[\[{,] *(?:[\w-]+: +)?\$\{",
        'Inside { } or [ ], a variable needs quotes, as in "${NAME}".',
    ),
    (_KEY + r"[“‘]", "YAML does not read curly quotes as quotes. Use straight ones."),
    (
        _KEY + r"[^\s\"'\[{|>#][^#]*?:(?: |$)",
        "The text has an unquoted colon, which YAML reads as another key. Put the text in quotes.",
    ),
    (
        _KEY + r"(?:\{[{@]|[@`%*])",
        "The text starts with a character that is special in YAML. Put the text in quotes.",
    ),
    (r"^\s*(?:- +)?[\w-]+:[^\s/]", "A key's colon needs a space after it."),
)


def explain(error: yaml.YAMLError, text: str) -> tuple[int, str]:
    """The line to look at, and what is wrong there."""
    if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
        return 1, "The file is not valid YAML."
    lines = text.split("\n")
    found = min(error.problem_mark.line, len(lines) - 1)
    begun = min(error.context_mark.line, found) if error.context_mark else found
    problem, context = error.problem or "", error.context or ""
    if "nesting" in problem or "flow_level" in problem:
        return found + 1, TOO_DEEP
    if "tab character" in problem or "'\\t'" in problem:
        return found + 1, _TAB
    if "escape" in problem or "hexdecimal" in problem:
        return found + 1, "A backslash inside double quotes starts an escape. Use single quotes."
    if "quoted scalar" in context:
        return begun + 1, "A quote that opens here is never closed."
    if "mapping values" in problem and found and re.search(r":\xa0", lines[found - 1]):
        found -= 1
    for suspect in (begun, found) if "simple key" in context else (found,):
        for pattern, cause in _CAUSES:
            if re.search(pattern, lines[suspect][:1000]):
                return suspect + 1, cause
    return _by_context(problem, context, found + 1, begun + 1)


def _by_context(problem: str, context: str, found: int, begun: int) -> tuple[int, str]:
    if "flow" in context:
        return begun, (
            "A [ or { that opens here is not closed, or holds text that needs quotes. "
            "Close it, and quote text that has any of , ? [ ] { }."
        )
    if "simple key" in context:
        return begun, "This line is not `key: value`. Add the colon, or indent it under its key."
    if "mapping values" in problem:
        return found, (
            "A colon is not expected here. Check the indentation of this line and the one above, "
            "and put text that has an unquoted colon in quotes."
        )
    return found, f"This is not valid YAML ({problem}). Check the indentation and the quotes."
