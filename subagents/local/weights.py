"""Find a model's GGUF file: on disk, on the hub, or converted once from safetensors.

Converted files may be deleted, and so may a download once it has been converted.
"""

import glob
import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock
from huggingface_hub.constants import HF_HOME

from holdless.hub import fetch
from subagents.errors import SubagentError

_READY_MADE = "*[Qq]4_0.gguf"
_SMALL_FILES = ("config.json", "tokenizer*.json", "chat_template.jinja")
_CONVERSION_VERSION = 1
_CACHE = Path(HF_HOME) / "holdless"


def find_gguf(model: str) -> Path:
    """`model` is a file, a folder, `OWNER/NAME` on the hub or `OWNER/NAME/FILE.gguf`. Blocks."""
    path = Path(model).expanduser()
    if path.is_file():
        return path
    if path.is_dir():
        return _in_folder(path, _converted_path(path.resolve().name, _fingerprint(path)))
    parts = model.split("/")
    if model.startswith((".", "~")) or path.is_absolute() or len(parts) < 2:
        raise SubagentError(f"The model {model} is neither a path that exists nor a hub name.")
    repo, file = "/".join(parts[:2]), "/".join(parts[2:])
    converted = _converted_path(parts[1], repo)
    if file:
        return fetch(repo, [glob.escape(file)], fault=SubagentError) / file
    if converted.exists():
        return converted
    return _in_folder(_download(repo), converted)


def prompt_folder(gguf: Path) -> Path | None:
    """Where the model's state after a prompt is kept between starts, if the cache is writable."""
    source = repr((str(gguf.resolve()), gguf.stat().st_mtime_ns, version("xllamacpp")))
    folder = _CACHE / "prompts" / _named(gguf.stem, source)
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder if os.access(folder, os.W_OK) else None


def _in_folder(folder: Path, converted: Path) -> Path:
    if files := sorted(folder.glob("*.gguf")):
        return files[0]
    if not any(folder.glob("*.safetensors")):
        raise SubagentError(f"{folder} holds neither a GGUF file nor safetensors.")
    with _converting(folder):
        converted.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(converted.with_suffix(".lock")):
            if not converted.exists():
                _convert(folder, converted)
    return converted


def _convert(folder: Path, converted: Path) -> None:
    from subagents.local.convert import convert

    partial = converted.with_suffix(".partial")
    try:
        convert(folder, partial)
        with partial.open("rb") as file:
            os.fsync(file.fileno())
        partial.replace(converted)
    finally:
        partial.unlink(missing_ok=True)


def _download(repo: str) -> Path:
    """A GGUF file if the repository has one, or else weights that are known to convert."""
    from subagents.local.convert import convertible_config

    folder = fetch(repo, [_READY_MADE, "config.json"], fault=SubagentError)
    if any(folder.glob(_READY_MADE)):
        return folder
    folder = fetch(repo, ["tokenizer.json"], _SMALL_FILES, fault=SubagentError)
    with _converting(repo):
        convertible_config(folder, repo)
    return fetch(repo, ["*.safetensors"], _SMALL_FILES, fault=SubagentError)


@contextmanager
def _converting(model: object) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise SubagentError(f"The model {model} could not be converted: {error}.") from error


def _fingerprint(folder: Path) -> str:
    files = sorted(folder.resolve().glob("*.safetensors"))
    return repr([(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files])


def _converted_path(name: str, source: str) -> Path:
    return _CACHE / "gguf" / f"{_named(name, source)}-v{_CONVERSION_VERSION}.gguf"


def _named(name: str, source: str) -> str:
    return f"{name}-{hashlib.sha256(source.encode()).hexdigest()[:12]}"
