"""Finds a matching model's files: in a folder, in the hub's cache, or on the hub."""

from pathlib import Path

from subagents.errors import SubagentError

ONNX_FILES = ("onnx/model.onnx", "model.onnx")
_WEIGHTS = (*ONNX_FILES, "model.safetensors")
_SMALL_FILES = ("tokenizer.json", "config.json", "1_Pooling/config.json")


def find_encoder(model: str) -> Path:
    """Blocks. The weights are fetched last, so a cache that has them is complete."""
    path = Path(model).expanduser()
    if path.is_dir():
        return path
    if model.startswith((".", "~")) or path.is_absolute():
        raise SubagentError(f"The matching model {model} is not a folder.")
    try:
        return _cached(model) or _download(model)
    except SubagentError:
        raise
    except Exception as error:  # The hub's client passes on its HTTP library's own errors.
        raise SubagentError(
            f"The matching model {model} is not a folder, and the hub did not supply it "
            f"({type(error).__name__})."
        ) from error


def _cached(model: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    tokenizer = try_to_load_from_cache(model, "tokenizer.json")
    if not isinstance(tokenizer, str):
        return None
    folder = Path(tokenizer).parent
    return folder if any((folder / name).is_file() for name in _WEIGHTS) else None


def _download(model: str) -> Path:
    from huggingface_hub import snapshot_download

    for patterns in (_SMALL_FILES, *((name,) for name in _WEIGHTS)):
        folder = Path(snapshot_download(model, allow_patterns=list(patterns)))
        if patterns[0] in _WEIGHTS and (folder / patterns[0]).is_file():
            return folder
    raise SubagentError(f"The matching model {model} has none of {', '.join(_WEIGHTS)}.")
