"""Finds the `holdless` command lines in a text, and holds them to the real commands."""

import re
import shlex

import click

from gateway.cli.main import holdless

_LINE = re.compile(
    r"(?:^|[|;(=]|&&|\b(?:run|command):|\b(?:exec|RUN|CMD|taskset -c \S+)\b)[ \t]*(?:\$ )?"
    r"(?:\w+=\S* +)*(?:[\w./]*/bin/)?holdless (?=(.+))",
    re.MULTILINE,
)
_STANDS_FOR_A_VALUE = re.compile(r"\$.*|[A-Z]+|…|\.\.\.")


def command_lines(text):
    """The arguments of each."""
    for line in _LINE.findall(text.replace("\\\n", " ")):
        lexer = shlex.shlex(re.sub(r"\s2>", " >", line), posix=True, punctuation_chars=True)
        lexer.whitespace_split, words = True, []
        for word in lexer:
            if word and not word.strip(lexer.punctuation_chars):
                break
            words.append(word)
        yield words


def fault_in(words, *, whole=True):
    """Unless `whole`, it is a mention in a sentence, and only its names count."""
    name, *arguments = words
    if name in ("--help", "--version"):
        return None
    if not (command := holdless.get_command(click.Context(holdless), name)):
        return None if _STANDS_FOR_A_VALUE.fullmatch(name) else f"No such command: {name}"
    options = {"--help", *(o for each in command.params for o in each.opts + each.secondary_opts)}
    if unknown := {each.partition("=")[0] for each in arguments if each[:2] == "--"} - options:
        return f"No such option: {min(unknown)}"
    if not whole or "--help" in arguments:
        return None
    try:
        command.make_context(name, list(arguments))
    except click.UsageError as error:
        message = error.format_message()
        return None if any(_excuses(each, message) for each in arguments) else message
    return None


def _excuses(argument, message):
    return _STANDS_FOR_A_VALUE.fullmatch(argument) and repr(argument) in message
