"""Each peer in a virtual environment of its own, as a gateway under test."""

import contextlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

from gateway.client.target import Target
from gateway.loadtest.launch import launch
from gateway.loadtest.rig import Rig
from gateway.loadtest.standins.workload import Workload

DESKS = Path(__file__).with_name("desks")


def install(peer, parent):
    """The peer's Python, installed unless its requirements are as they were."""
    folder, requirements = parent / peer, DESKS / f"{peer}.txt"
    python, installed = folder / "bin/python", folder / "requirements.txt"
    if not installed.exists() or installed.read_text() != requirements.read_text():
        print(f"Installing {peer} into {folder}.", file=sys.stderr)
        uv = shutil.which("uv", path=f"{Path(sys.executable).parent}:{os.environ['PATH']}")
        venv.create(folder, clear=True, symlinks=True, with_pip=not uv)
        pip = [uv, "pip", "install", "--python", python] if uv else [python, "-m", "pip", "install"]
        subprocess.run([*pip, "--quiet", "-r", requirements], check=True)
        shutil.copyfile(requirements, installed)
    return python


@contextlib.asynccontextmanager
async def peer_desk(peer, python, scenario, sounds, *, verbatim):
    workload = Workload(scenario, sounds)
    async with workload.stand_ins as stand_ins:
        command = [str(python), str(DESKS / f"{peer}_desk.py"), "--models", stand_ins.url]
        flags = {"--verbatim": verbatim, "--streaming": scenario.stand_ins.stt.streaming}
        async with launch([*command, *(flag for flag in flags if flags[flag])]) as gateway:
            yield Rig(Target(gateway.url), scenario, sounds, workload, gateway)
