"""From a folder to a checked `Service`."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from gateway.errors import GatewayError
from gateway.service.faults import Faults, ServiceError, suggestion
from gateway.service.languages import check_speakers, spoken_languages
from gateway.service.linker import Linker
from gateway.service.outcome import resolve_outcome, warn_of_misnamed_prices
from gateway.service.source import Needs, Source, service_file
from gateway.service.types import Service
from gateway.service.uses import Uses
from gateway.service.variables import warn_of_unset_variables
from holdless import clock

__all__ = ["Examined", "Needs", "ServiceError", "examine", "load_service", "service_folder"]


@dataclass(frozen=True, slots=True)
class Examined:
    """A service with the places in its files that its parts came from."""

    service: Service
    sources: Mapping[str, Source]
    uses: Mapping[str, Uses]


def load_service(
    folder: str | os.PathLike[str],
    needs: Needs = Needs.SERVE,
    environ: Mapping[str, str] | None = None,
) -> Service:
    """Read and check a service, or raise `ServiceError` with all of its faults.

    This imports the service's Python files. It loads no model and opens no connection.
    `environ` stands in for the process's environment.
    """
    faults = Faults()
    examined = examine(Path(folder), faults, needs, environ)
    faults.raise_any()
    return examined.service


def examine(
    folder: Path,
    faults: Faults,
    needs: Needs = Needs.SERVE,
    environ: Mapping[str, str] | None = None,
) -> Examined:
    """Load as much as can be loaded. The service is fit for use only if no fault was added."""
    environ = os.environ if environ is None else environ
    try:
        clock.now()
    except ValueError as error:
        raise GatewayError(str(error)) from None
    source = Source(service_folder(folder), needs, environ, [Path()], faults)
    source.require_settings()
    linker = Linker(source, environ)
    catalog, speakers = linker.link()
    service = Service(
        name=source.name,
        folder=source.path,
        settings=source.settings.model_copy(update={"outcome": resolve_outcome(source)}),
        catalog=catalog,
        speakers=speakers,
        root=linker.root,
        on_call_start=_hook(source, "on_call_start", "call-start", "CallInfo"),
        on_call_end=_hook(source, "on_call_end", "call-end", "EndedCall"),
        exports=linker.exports(),
        languages=spoken_languages(catalog, linker.directory.sources, source),
        variables=tuple(sorted(faults.variables)),
        secrets=faults.secrets,
    )
    check_speakers(service, source, linker.uses)
    warn_of_unset_variables(service, source, linker.uses)
    warn_of_misnamed_prices(service, source)
    service = replace(service, warnings=tuple(map(str, faults.warnings())))
    return Examined(service, linker.directory.sources, linker.uses)


def service_folder(path: Path) -> Path:
    if service_file(path):
        return path
    if service_file(path.parent) == path:
        return path.parent
    if not os.path.isdir(path):  # noqa: PTH112
        raise GatewayError(f"There is no folder {path}. Start a service with `holdless init DIR`.")
    inside = [str(each.parent) for each in path.glob("*/service.y*ml")]
    advice = suggestion("", inside, "Start a service with `holdless init DIR`.")
    raise GatewayError(f"{path} has no service.yaml. {advice}")


def _hook(source: Source, key: str, label: str, given: str) -> Callable[..., Any] | None:
    written, where = getattr(source.settings, key), source.node.at(key)
    return source.code.hook(written, where, f"{label} hook", given) if written else None
