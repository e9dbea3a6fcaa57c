"""Reads and checks a service's `languages/CODE/` folders."""

import hashlib
import re
import tomllib
from collections.abc import Iterator
from functools import reduce
from pathlib import Path

from gateway.service.faults import Faults, Place, quoted, suggestion
from gateway.service.text import read_text
from holdless.language import folders
from holdless.language.folders import Additions, Language, built_in

_Culprit = tuple[tuple[str, ...], str]
_LACKING = "it lacks the key"
_FIELD = re.compile(r"\{[^{}]*\}|[{}]")
_KINDS = {str: "a text", bool: "true or false", dict: "a table", list: "a list"}


def read_languages(service_folder: Path, faults: Faults) -> dict[str, Language]:
    found = {}
    for folder in _entries(service_folder / "languages"):
        if folder.is_dir() and re.fullmatch("[a-z]{2,3}", folder.name):
            found[folder.name] = _Folder(folder, faults).read()
        else:
            advice = "Name it by the language's code with no region, as in languages/nl."
            faults.add(Place(folder), "This is not a language's folder.", advice)
    return found


class _Folder:
    def __init__(self, folder: Path, faults: Faults) -> None:
        self._folder, self._faults = folder, faults
        self._code = folder.name
        self._texts: dict[str, str] = {}

    def read(self) -> Language:
        known = {file.name for file in folders.BUILT_IN.glob("*/*")}
        tables, files, digest = {}, {}, hashlib.sha256()
        for file in _entries(self._folder):
            if file.name not in known:
                self._faults.add(Place(file), "Unknown file.", suggestion(file.name, known))
            elif file.suffix == ".toml":
                tables[file.stem] = self._table(file)
            elif _failure(Language(self._code, Additions(files={file.name: file}))):
                self._faults.add(Place(file), "These are not a reader's weights.")
            else:
                files[file.name] = file.absolute()
                digest.update(file.read_bytes())
        digest.update(repr(tables).encode())
        language = Language(self._code, Additions(tables, files, digest.hexdigest()))
        if error := _failure(language):
            for keys, cause in list(self._culprits((), tables)) or [((), error)]:
                self._faults.add(self._place(*keys), f"This cannot be used: {cause}.")
            return built_in(self._code)
        for name, table in tables.items():
            if "examples" in table and language.file(f"{name}.npz") and f"{name}.npz" not in files:
                problem = f"These examples have no effect until {name}.npz is fitted on them."
                self._faults.warn(self._place(name, "examples"), problem)
        return language

    def _table(self, file: Path) -> folders.Table:
        """The entries that look like those of a built-in language."""
        self._texts[file.stem] = text = read_text(file, self._faults) or ""
        try:
            table = tomllib.loads(text)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            line = re.search(r"at line (\d+)", str(error))
            place = Place(file, int(line[1]) if line else len(text.splitlines()))
            self._faults.add(place, f"This is not valid TOML: {error}.")
            return {}
        for key, value in list(table.items()):
            if problem := _unlike_built_in(file.stem, key, value):
                self._faults.add(self._place(file.stem, key), problem)
                del table[key]
        return table

    def _culprits(self, keys: tuple[str, ...], table: folders.Table) -> Iterator[_Culprit]:
        """The innermost entries that fail by themselves, each with its keys and the cause."""
        for key, value in table.items():
            alone = reduce(lambda inner, outer: {outer: inner}, reversed(keys), {key: value})
            error = _failure(Language(self._code, Additions(alone)))
            if error and not (keys and error.startswith(_LACKING)):
                inner = list(self._culprits((*keys, key), value)) if isinstance(value, dict) else []
                yield from inner or [((*keys, key), error)]

    def _place(self, name: str = "", *keys: str) -> Place:
        text, at = self._texts.get(name, ""), 0
        for key in keys:
            written = re.compile(rf"""(?m)(?:^|[\[{{,.])[ \t]*["']?{re.escape(key)}["']? *[=.\]]""")
            at = found.start() if (found := written.search(text, at)) else at
        file = self._folder / f"{name}.toml" if name else self._folder
        return Place(file, text.count("\n", 0, at) + 1)


def _unlike_built_in(name: str, key: str, value: object) -> str | None:
    tables = [built_in(code).table(name) for code in folders.CODES]
    samples = [table[key] for table in tables if key in table]
    if not samples:
        return f"Unknown key {quoted(key)}. {suggestion(key, {k for t in tables for k in t})}"
    if _shape(value) not in map(_shape, samples) and (value, type(samples[0])) != ([], list):
        return f"{quoted(key)} must be {_shape(max(samples, key=bool))}."
    if name in ("phrases", "runs"):
        wanted = set(_FIELD.findall(str(samples[0])))
        texts = map(str, value if isinstance(value, list) else [value])
        if any(set(_FIELD.findall(text)) != wanted or not text.strip() for text in texts):
            return f"{quoted(key)} needs words, with {' and '.join(sorted(wanted)) or 'no braces'}."
    return None


def _shape(value: object) -> str:
    if isinstance(value, list):
        return f"a list in which each item is {' or '.join(sorted(set(map(_kind, value))))}"
    return _kind(value)


def _kind(value: object) -> str:
    return _KINDS.get(type(value), "a number")


def _failure(language: Language) -> str | None:
    from holdless.language.loading import load  # It needs NumPy, which is slow to import.

    try:
        with folders.on_trial(language):
            load(language.code)
    except Exception as error:  # Each reader fails in its own way on data that it cannot use.
        cause = str(error).strip(".'\"") or type(error).__name__
        lacking = isinstance(error, KeyError) and cause.isidentifier()
        return f"{_LACKING} {quoted(cause)}" if lacking else cause
    return None


def _entries(folder: Path) -> list[Path]:
    """Without notes, and what editors leave behind."""
    ignored = re.compile(r"^[.#~]|(~|\.md|\.txt|\.bak)$|^(Thumbs\.db|desktop\.ini)$")
    return sorted(each for each in folder.glob("*") if not ignored.search(each.name))
