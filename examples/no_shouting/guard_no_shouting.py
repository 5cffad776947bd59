import re
from collections.abc import Iterator

from guard.plugin import Flag, Rule, Section, Settings, Turn, hookimpl

SHOUTING = Rule(
    id="tone/shouting",
    summary="The reply shouts in capitals.",
    dimension="expression",
    en=("Say {quote} without the capitals.", "Do not write in capitals."),
    zh=("不要用大写字母喊话。",),
    bad={"reply": "GO TO BED NOW"},
    good={"reply": "NASA says so"},
)


class Shouting(Section):
    words: int = 3


@hookimpl
def guard_rules() -> list[Rule]:
    return [SHOUTING]


@hookimpl
def guard_settings() -> type[Shouting]:
    return Shouting


@hookimpl
def guard_check(turn: Turn, settings: Settings) -> Iterator[Flag]:
    for run in re.finditer(r"\b[A-Z]+(?: [A-Z]+)*\b", turn.reply):
        if len(run[0].split()) >= settings.of(Shouting).words:
            yield Flag(SHOUTING.id, run.span())
