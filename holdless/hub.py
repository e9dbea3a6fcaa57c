"""Model files, from a folder or from the Hugging Face hub."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path


def fetch(
    repo: str, choices: Sequence[str], extras: Sequence[str] = (), *, fault: type[Exception]
) -> Path:
    """The folder with the first of `choices` that the repository has, and any of `extras`.

    Both are patterns of file names. A local path is itself. Files that are cached cost no request.
    The rest download with progress bars, and an interrupted download is completed next time. This
    blocks, so call it in a thread.
    """
    local = Path(repo).expanduser()
    if local.exists():
        return local
    if repo.startswith((".", "~")) or local.is_absolute():
        raise fault(f"The model path {repo} does not exist.")
    for choice in choices:
        with suppress(OSError, ValueError):
            if folder := _snapshot(repo, choice, extras, offline=True):
                return folder
    try:
        for choice in choices:
            if folder := _snapshot(repo, choice, extras, offline=False):
                return folder
    except Exception as error:  # The hub passes on whatever its HTTP client raises.
        raise fault(f"Cannot download the model {repo}: {_cause(error)}.") from error
    raise fault(f"The model {repo} has no file like {', '.join(choices)}.")


def _snapshot(repo: str, choice: str, extras: Sequence[str], *, offline: bool) -> Path | None:
    from huggingface_hub import snapshot_download

    patterns = [choice, *extras]
    folder = Path(snapshot_download(repo, allow_patterns=patterns, local_files_only=offline))
    return folder if any(folder.glob(choice)) else None


def _cause(error: Exception) -> str:
    status = getattr(getattr(error, "response", None), "status_code", None)
    if isinstance(error, ValueError) or status in (401, 403, 404):
        return "it is neither a folder here nor a model that the hub lets you read"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    return "it is not in the cache and the hub cannot be reached"
