"""Provenance: the reply "remembers" what it has no source for."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from guard.plugin import (
    Flag,
    History,
    Memory,
    Promise,
    Rule,
    Settings,
    Turn,
    claims,
    hookimpl,
    load_rules,
)
from guard_checks.provenance.citations import unknown_ids
from guard_checks.provenance.sources import Cast, Conversation, Speakers, evidence


@hookimpl
def guard_rules() -> list[Rule]:
    return load_rules(Path(__file__).with_name("rules.toml"))


@hookimpl
def guard_check(turn: Turn, settings: Settings) -> Iterator[Flag]:
    yield from unknown_ids(turn, settings.id_pattern)
    if turn.text.language in ("zh", "en"):
        yield from _Inquiry(turn).flags()


class _Inquiry:
    """One reply's claims, held against what was recalled and said, and then against the store."""

    def __init__(self, turn: Turn) -> None:
        self.turn = turn
        self.history = turn.history or History()
        self.cast = Cast(turn, self.history.indexed(Speakers))
        records: list[Memory | Promise] = [*(turn.memories or ()), *(turn.promises or ())]
        self.remembered = self.cast.sources(records, hidden=self.cast.in_company)

    @cached_property
    def known(self) -> claims.Knowledge:
        """Built for the first claim, so that a reply with none never reads the history."""
        archive = self.history.indexed(Conversation).archive
        return claims.Knowledge(self.remembered, archive, self.turn.now)

    def flags(self) -> Iterator[Flag]:
        """One for each claim that does not stand; where several overlap, the first sure one."""
        text, cast = self.turn.text, self.cast
        found = claims.find_claims(
            text, self.turn.asked, cast.addressee, cast.people, self.remembered
        )
        sure: dict[int, Flag] = {}
        unsure: dict[int, Flag] = {}
        for claim in found:
            clause = text.clause_at(claim.span[0]).start
            if clause not in sure and (flag := self._flag(claim)):
                (sure if flag.sure else unsure).setdefault(clause, flag)
        yield from (unsure | sure).values()

    def _flag(self, claim: claims.Claim) -> Flag | None:
        ruling = self.known.rule_on(claim, self.turn.text)
        if ruling is None:
            return None
        if ruling.fault == "unsupported":
            ruling = self._in_store(claim) or ruling
        unchecked = ruling.fault in ("unsupported", "wrong-person") and self._sources_missing()
        span = self.turn.text.span(*claim.span)
        return Flag(
            f"provenance/{ruling.fault}", span, evidence(ruling.sources), ruling.sure, unchecked
        )

    def _in_store(self, claim: claims.Claim) -> claims.Ruling | None:
        """What the store makes of a claim that nothing recalled accounts for."""
        if self.turn.lookup is None:
            return None
        found = self.turn.lookup.search(self.turn.text.original(*claim.span))
        stored = self.cast.sources(found, hidden=True)
        ruling = self.known.rule_on(claim, self.turn.text, stored)
        return ruling or claims.Ruling("unsupported", stored[:1], sure=False)

    def _sources_missing(self) -> bool:
        """Whether something was recalled, or may have been, whose text is not at hand."""
        if self.turn.memories is None:
            return self.turn.recalled_ids != ()
        at_hand = {memory.id for memory in self.turn.memories}
        return not at_hand.issuperset(self.turn.recalled_ids or ())
