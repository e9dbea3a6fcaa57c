"""A throwaway copy of a service, cut off from the world, for a gateway under test to serve."""

import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import yaml

from gateway.errors import GatewayError
from gateway.loadtest.standins.workload import FRONT_MODEL, JOB_MODEL
from gateway.service.faults import Faults
from gateway.service.text import read_text

OUTWARD_SECTIONS = ("transports", "access", "records", "runs", "on_call_end", "outcome", "prices")
"""They could register with a carrier, reach a real backend or worker, or name an absent model."""
TURN_TAKING = {"min_silence", "patience", "transcribe_after"}
"""The keys of `speech.stt` that hold for any recogniser, and so for the stand-in."""
FRONT = "stand-in-front"


def stand_in_sections(
    url: str,
    model_names: Iterable[str],
    turn_taking: Mapping[str, float] | None = None,
    *,
    streaming: bool = False,
) -> dict[str, Any]:
    def provider(model: str) -> dict[str, str]:
        return {"provider": "openai", "model": model, "base_url": url, "api_key": "stand-in"}

    models = {name: provider(JOB_MODEL) for name in model_names} | {FRONT: provider(FRONT_MODEL)}
    stt = {**provider("stt-model"), **(turn_taking or {})}
    if streaming:
        stt |= {"provider": "deepgram", "base_url": f"{url}/listen"}
    speech = {"stt": stt, "tts": provider("tts-model") | {"voice": "alloy"}}
    return {"models": models, "model": FRONT, "speech": speech}


def stage(folders: Iterable[Path], into: Path, sections: Mapping[str, Any]) -> None:
    """Copy each service, with `sections` in place of its own."""
    ignored = shutil.ignore_patterns(".git", ".venv", "venv", "node_modules", "__pycache__")
    for folder in folders:
        copy = into / folder.name
        try:
            shutil.copytree(
                folder, copy, ignore=ignored, copy_function=_copy, ignore_dangling_symlinks=True
            )
        except OSError:
            raise GatewayError(f"Some file in {folder} cannot be copied for the test.") from None
        for file in copy.glob("service.y*ml"):
            _replace_sections(file, sections)


def _copy(source: str, copy: str) -> None:
    """Model weights are linked."""
    original = Path(source).resolve()
    if original.suffix in (".gguf", ".bin", ".onnx", ".safetensors"):
        Path(copy).symlink_to(original)
    else:
        shutil.copyfile(original, copy)


def _replace_sections(file: Path, sections: Mapping[str, Any]) -> None:
    """Works on the syntax tree, so that every other value stays as it was written."""
    root = yaml.compose(read_text(file, Faults()) or "", yaml.SafeLoader)
    added = yaml.compose(yaml.safe_dump(dict(sections)), yaml.SafeLoader)
    assert root and added
    dropped = {*OUTWARD_SECTIONS, *sections}
    root.value = [entry for entry in root.value if entry[0].value not in dropped] + added.value
    file.write_text(yaml.serialize(root, allow_unicode=True), encoding="utf-8")
