"""promise: the reply misstates a commitment."""

from collections.abc import Iterator
from pathlib import Path

from guard.plugin import Flag, Rule, Settings, Turn, hookimpl, load_rules
from guard_checks.promise.actions import hidden_failures, unbacked_actions
from guard_checks.promise.deeds import impossible_deeds
from guard_checks.promise.denials import false_denials
from guard_checks.promise.lexicons import CUES
from guard_checks.promise.mentions import has_mentions, read_mentions
from guard_checks.promise.play import is_fiction
from guard_checks.promise.recall import false_recalls
from guard_checks.promise.sources import Sources
from guard_checks.promise.standing import misstated_standings


@hookimpl
def guard_rules() -> list[Rule]:
    return load_rules(Path(__file__).with_name("rules.toml"))


@hookimpl
def guard_check(turn: Turn, settings: Settings) -> Iterator[Flag]:
    cues = {hit.label for hit in turn.text.hits(CUES)}
    sources = Sources(turn)
    if "will" in cues:
        yield from impossible_deeds(turn, settings.abilities)
    if "did" in cues:
        yield from unbacked_actions(turn, settings.abilities)
    yield from hidden_failures(turn)
    mentions = read_mentions(turn.text, sources.names) if has_mentions(cues) else []
    if (mentions or (sources.listed and sources.are_touched_on)) and not is_fiction(turn):
        yield from false_recalls(mentions, sources)
        yield from false_denials(mentions, sources)
        yield from misstated_standings(mentions, sources)
