"""The process that holds a model: `python -m subagents.local.child`.

It reads its orders as one line of JSON, answers with one, and lives until its input closes, which
is at the latest when its parent dies. Fetching and converting happen here too, so that they can be
stopped at any moment and cost the parent no memory.
"""

import json
import os
import shutil
import signal
import sys
import threading
from pathlib import Path
from typing import Any

import huggingface_hub

from subagents.errors import SubagentError
from subagents.local.weights import find_gguf, prompt_folder

# The planner's prompts are short. A larger model reads whole conversations and tools' schemas.
_SMALL_BYTES = 1.25e9


def main() -> None:
    orders = json.loads(sys.stdin.readline())
    socket = Path(orders["socket"])
    # A signal to the whole group asks the gateway to drain, and its calls still need their model.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    watcher = threading.Thread(target=_exit_with_parent, args=(socket.parent,), daemon=True)
    watcher.start()
    try:
        path = find_gguf(orders["model"])
        huggingface_hub.close_session()  # This process has no further use for a network.
        prompts = prompt_folder(path)
        _server = _serve(path, socket, prompts, orders)
    except SubagentError as error:
        print(json.dumps({"error": str(error)}), flush=True)
    else:
        print(json.dumps({"prompts": prompts and str(prompts)}), flush=True)
    watcher.join()


def _exit_with_parent(folder: Path) -> None:
    sys.stdin.read()
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


def _serve(path: Path, socket: Path, prompts: Path | None, orders: dict[str, Any]) -> object:
    import xllamacpp

    # On Linux this holds for the calling thread and those that it starts, so it must come first.
    os.nice(orders["nice"])
    params = xllamacpp.CommonParams()
    params.model.path = str(path)
    params.hostnames = [str(socket)]
    params.slot_save_path = f"{prompts}/" if prompts else ""
    params.ui = False
    params.offline = True
    params.verbosity = -1
    params.enable_reasoning = 0  # A request may turn it on.
    params.n_ctx = orders["context"] or (4096 if path.stat().st_size < _SMALL_BYTES else 16384)
    params.n_parallel = orders["parallel"]
    params.kv_unified = True
    params.n_batch = params.n_ubatch = orders["batch"]
    params.cache_ram_mib = orders["cache_mb"]
    params.n_gpu_layers = orders["gpu_layers"]
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = orders["threads"]
    try:
        return xllamacpp.Server(params)
    except RuntimeError as error:
        raise SubagentError(f"llama.cpp could not load {path} as a GGUF model.") from error


if __name__ == "__main__":
    main()
