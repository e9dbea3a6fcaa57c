"""The languages that a service speaks, with what its own folders add to them."""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from gateway.errors import GatewayError
from gateway.service.faults import quoted
from gateway.service.language_folder import read_languages
from gateway.service.linker import with_helpers
from gateway.service.source import Source
from gateway.service.types import Service
from gateway.service.uses import Uses
from holdless.language import Language, base_language, folders
from subagents.catalog import Catalog


@contextmanager
def speaking(service: Service) -> Iterator[None]:
    """Every reader in the process uses the service's languages until the block ends."""
    try:
        with folders.in_use(service.languages.values()):
            yield
    except folders.LanguageConflict as conflict:
        raise GatewayError(
            f"The service {service.name} and another in this process speak `{conflict}` with "
            f"different files in languages/{conflict}. Give both the same, or serve them apart."
        ) from None


async def load_languages(service: Service) -> None:
    """Read the data and ready the readers, so that no turn waits for them."""
    from holdless.language.loading import load  # `check` does without NumPy where it can.

    for tag in {agent.language for agent in service.catalog.agents.values()}:
        await asyncio.to_thread(load, tag)


def spoken_languages(
    catalog: Catalog, sources: Mapping[str, Source], home: Source
) -> dict[str, Language]:
    """An agent of another service brings that service's folder, unless this one has its own."""
    own = {name: read_languages(each.folder, home.faults) for name, each in sources.items()}
    spoken = dict(own[home.name])
    for agent in catalog.agents.values():
        if (code := base_language(agent.language)) in own[agent.service]:
            spoken.setdefault(code, own[agent.service][code])
    codes = (base_language(agent.language) for agent in catalog.agents.values())
    return {code: folders.built_in(code) for code in codes} | spoken


def check_speakers(service: Service, home: Source, uses: Mapping[str, Uses]) -> None:
    agents = service.catalog.agents
    for key, speaker in service.speakers.items():
        language = service.languages[base_language(speaker.language)]
        name = quoted(speaker.language)
        if not language.table("phrases") and not speaker.phrases:
            where = home.agents[agents[key].name].node.at("language")
            problem = f"No phrases are built in for {name}, so English ones are spoken."
            home.faults.warn(where, f"{problem} Give `phrases`.")
        for each in (uses[helper] for helper in with_helpers(service.catalog, key)):
            rules = {tool.name: tool.rules for tool in each.tools.values()}
            rules |= {tool: rule for use in each.mcp for tool, rule in use.rules.items()}
            confirmed = [tool for tool, rule in rules.items() if rule.confirm]
            for tool in confirmed if confirmed and _lacks_yes(language) else ():
                home.faults.add(
                    each.places.get(tool) or each.mcp_places[0],
                    f"The tool {quoted(tool)} has `confirm`, but {name} has no word for yes.",
                    f"Give examples in languages/{language.code}/consent.toml, or remove it.",
                )


def _lacks_yes(language: Language) -> bool:
    if language.file("consent.npz") and not language.additions.files:
        return False
    from holdless.language.consent import has_yes

    with folders.on_trial(language):
        return not has_yes(language.code)
