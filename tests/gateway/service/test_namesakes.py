"""A user's packages and files that have the name of another."""

import os
import subprocess
import sys

import pytest

from gateway.service.faults import ServiceError
from gateway.service.loader import load_service
from holdless.installation import PACKAGES, ROOT
from tests.gateway.server.puppets import write_service

NEVER = "raise SystemExit('A stranger was imported.')\n"


def python(*arguments, cwd, first=""):
    path = os.pathsep.join(filter(None, (str(first), str(ROOT))))
    return subprocess.run(
        [sys.executable, *arguments],
        cwd=cwd,
        env=os.environ | {"PYTHONPATH": path},
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize("name", PACKAGES)
def test_the_command_names_what_shadows_one_of_its_packages(tmp_path, name):
    (package := tmp_path / "project" / name).mkdir(parents=True)
    (package / "__init__.py").write_text(NEVER)
    ran = python("-m", "holdless", "--help", cwd=tmp_path, first=package.parent)
    assert ran.returncode == 1
    assert ran.stderr.startswith(f"{package} shadows Holdless's own package `{name}`")

    (module := tmp_path / f"{name}.py").write_text(NEVER)
    assert python("-m", "holdless", cwd=tmp_path).stderr.startswith(f"{module} shadows")


def test_init_works_beside_a_package_named_configs_and_a_folder_of_sounds(tmp_path):
    (tmp_path / "configs.py").write_text(NEVER)
    (tmp_path / "audio").mkdir()
    ran = python("-m", "holdless", "init", "desk", cwd=tmp_path)
    assert (ran.returncode, ran.stderr) == (0, "")
    assert (tmp_path / "desk/service.yaml").exists()


def service_with(tmp_path, name, code):
    folder = write_service(tmp_path, toolsets={"own": {"python": "tools.py"}})
    with (folder / "agents/front.yaml").open("a") as front:
        front.write("use: [{toolset: own}]\n")
    (folder / f"{name}.py").write_text("VOLUME = 11\n")
    (folder / "tools.py").write_text(f'"""Tools."""\n{code}\n')
    return folder


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("audio", "from audio import VOLUME\ndef volume(): return VOLUME"),
        ("audio", "import audio\ndef volume(): return audio.VOLUME"),
        ("gateway", "import gateway as pay\ndef volume(): return pay.VOLUME"),
        ("calendar", "from calendar import VOLUME\ndef volume(): return VOLUME"),
    ],
)
def test_an_import_that_misses_the_services_own_file_is_a_fault(tmp_path, name, code):
    folder = service_with(tmp_path, name, code)
    with pytest.raises(ServiceError) as raised:
        load_service(folder)
    (fault,) = raised.value.faults
    assert (fault.file, fault.line) == (folder / "tools.py", 2)
    assert fault.message.endswith(
        f"shadows {folder / name}.py. Rename yours, or import it as `from . import {name}`."
    )


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("audio", "from . import audio\ndef volume(): return audio.VOLUME"),
        ("configs", "import configs\ndef volume(): return configs.VOLUME"),
        ("subagents", "from subagents import tool\n@tool\ndef volume(): return 11"),
    ],
)
def test_an_import_that_gets_what_it_means_works(tmp_path, monkeypatch, name, code):
    monkeypatch.delitem(sys.modules, "configs", raising=False)  # Only tests import ours.
    service = load_service(service_with(tmp_path, name, code))
    assert service.catalog.agents["desk/front"].tools["volume"].target.function() == 11


def test_a_program_that_imports_the_gateway_is_told_too(tmp_path):
    (module := tmp_path / "audio.py").write_text(NEVER)
    assert f"Shadowed: {module} shadows" in python("-c", "import gateway", cwd=tmp_path).stderr
