"""Each command's help, as Markdown."""

import inspect
from collections.abc import Iterator

import click

from gateway.cli.main import holdless

_MARKER = "<!--commands-->\n"


def with_commands(page: str) -> str:
    context = click.Context(holdless)
    commands = {
        name: holdless.get_command(context, name) for name in holdless.list_commands(context)
    }
    parts = (part for name, each in commands.items() if each for part in _section(name, each))
    return page[: page.index(_MARKER)] + _MARKER + "".join(f"\n{part}\n" for part in parts)


def _section(name: str, command: click.Command) -> Iterator[str]:
    context = click.Context(command)
    arguments = [piece for each in command.params for piece in each.get_usage_pieces(context)]
    paragraphs = inspect.cleandoc(command.help or "").split("\n\n")
    yield f"## {name}"
    yield f"`{' '.join(['holdless', name, *arguments])}`"
    yield " ".join(" ".join(paragraphs).split())
    if options := [each for each in command.params if isinstance(each, click.Option)]:
        yield "\n".join(_line(option, context) for option in options)


def _line(option: click.Option, context: click.Context) -> str:
    if not option.help:
        raise ValueError(f"{context.command.name} {option.opts[0]} needs a help text.")
    written = "/".join(option.opts + option.secondary_opts)
    if not option.is_flag:
        written += " " + option.make_metavar(context).removesuffix(" RANGE").replace("INTEGER", "N")
    default = option.get_default(context)
    notes = [f"**`{default}`**"] if type(default) in (str, int, float) and default else []
    notes += [f"or `${option.envvar}`"] if option.envvar else []
    notes += ["repeatable"] * option.multiple
    in_brackets = f" ({', '.join(notes)})" if notes else ""
    return f"- `{written}`{in_brackets}: {option.help}"
