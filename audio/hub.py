"""Model files, from a folder or from the Hugging Face hub."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from audio.errors import AudioError


def fetch(repo: str, patterns: Sequence[str]) -> Path:
    """The folder with the repository's files that match `patterns`. A local path is itself.

    Files that are cached cost no request. The rest download with progress bars, and an
    interrupted download is completed next time. This blocks, so call it in a thread.
    """
    local = Path(repo).expanduser()
    if local.exists():
        return local
    if repo.startswith((".", "~")) or local.is_absolute():
        raise AudioError(f"The model path {repo} does not exist.")

    from huggingface_hub import snapshot_download

    with suppress(OSError, ValueError):
        cached = Path(snapshot_download(repo, allow_patterns=list(patterns), local_files_only=True))
        if _has_any(cached, patterns):
            return cached
    try:
        folder = Path(snapshot_download(repo, allow_patterns=list(patterns)))
    except Exception as error:  # The hub passes on whatever its HTTP client raises.
        raise AudioError(f"Cannot download the model {repo}: {_cause(error)}.") from error
    if not _has_any(folder, patterns):
        raise AudioError(f"The model {repo} has no file like {', '.join(patterns)}.")
    return folder


def _has_any(folder: Path, patterns: Sequence[str]) -> bool:
    return any(any(folder.glob(pattern)) for pattern in patterns)


def _cause(error: Exception) -> str:
    status = getattr(getattr(error, "response", None), "status_code", None)
    if isinstance(error, ValueError) or status in (401, 403, 404):
        return "it is neither a folder here nor a model that the hub lets you read"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    return "it is not in the cache and the hub cannot be reached"
