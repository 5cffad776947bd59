"""Provenance: the reply "remembers" what it has no source for."""

from collections.abc import Iterator
from pathlib import Path

from guard.plugin import Flag, History, Rule, Settings, Turn, claims, hookimpl, load_rules
from guard_checks.provenance.citations import unknown_ids
from guard_checks.provenance.sources import Cast, Conversation, evidence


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
        conversation = (turn.history or History()).indexed(Conversation)
        self.cast = Cast(turn, conversation)
        records = [*(turn.memories or ()), *(turn.promises or ())]
        in_company = turn.group is not None or len(conversation.people) > 1
        remembered = self.cast.sources(records, hidden=in_company)
        self.known = claims.Knowledge(remembered, conversation.archive, turn.now)

    def flags(self) -> Iterator[Flag]:
        turn, cast = self.turn, self.cast
        flagged: set[int] = set()
        for claim in claims.find_claims(
            turn.text, turn.asked, cast.addressee, cast.people, self.known
        ):
            clause = turn.text.clause_at(claim.span[0]).start
            if clause not in flagged and (flag := self._flag(claim)):
                yield flag
                if flag.sure:
                    flagged.add(clause)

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
