"""Brings memories into a store. A preview is the same run, rolled back."""

from collections import Counter
from collections.abc import Sequence

from guard.errors import GuardError
from guard.memory.admission import admit, dated
from guard.memory.backups import Backups
from guard.memory.cards import Cards
from guard.memory.source import Edit, Source
from guard.memory.stored import StoredMemory, derived_id
from guard.memory.transfer.incoming import Incoming
from guard.records import Record


class ImportReport(Record):
    """What an import did or, if it was not applied, would do."""

    format: str
    applied: bool
    added: int = 0
    merged: int = 0
    """Those that the store held already."""
    superseded: int = 0
    """Those in the store that newer ones in the file took the place of."""
    removed: int = 0
    backup: str | None = None
    """The name of the backup that a replace kept."""
    warnings: tuple[str, ...] = ()


def run_import(source: Source, incoming: Incoming, *, apply: bool, replace: bool) -> ImportReport:
    """Merge memories into the store, or replace all that it holds."""
    for memory_id, times in Counter(memory.id for memory in incoming.memories).most_common(1):
        if times > 1:
            raise GuardError(f"the ID {memory_id!r} stands {times} times in what is imported")

    def decide(edit: Edit) -> ImportReport:
        backup = Backups(source).create("before-import") if apply and replace else None
        removed = _remove_all(edit) if replace else 0
        return ImportReport(
            format=incoming.format,
            applied=apply,
            removed=removed,
            backup=backup,
            warnings=tuple(incoming.warnings),
            **_merge(edit, incoming.memories),
        )

    return source.write(decide) if apply else source.rehearse(decide)


def _remove_all(edit: Edit) -> int:
    ids = [memory_id for (memory_id,) in edit.cards.db.execute("SELECT id FROM cards")]
    if ids:
        edit.record("replace", drop=ids)
    return len(ids)


def _merge(edit: Edit, memories: Sequence[StoredMemory]) -> Counter[str]:
    """Weigh each memory against those that were there before, never against its fellows."""
    last_card = edit.cards.value("SELECT max(card) FROM cards")
    ids = {memory.id: _free_id(edit.cards, memory) for memory in memories}
    tally: Counter[str] = Counter()
    # Successors first: one that merges has another ID by the time its forerunner points at it.
    for memory in sorted(memories, key=lambda memory: memory.superseded_by is not None):
        successor = memory.superseded_by and ids.get(memory.superseded_by, memory.superseded_by)
        new = memory.model_copy(update={"id": ids[memory.id], "superseded_by": successor})
        new = dated(edit.cards, new, memory.idle_days)
        if edit.cards.get(new.id):
            tally["merged"] += 1
        elif last_card is None or new.state != "live":
            edit.record("import", put=[new])
            tally["added"] += 1
        else:
            admission = admit(edit, new, up_to_card=last_card)
            ids[memory.id] = admission.memory.id
            tally["merged" if admission.merged else "added"] += 1
            tally["superseded"] += admission.superseded
    return tally


def _free_id(cards: Cards, memory: StoredMemory) -> str:
    """Its own ID, unless a memory of someone else has it."""
    holder = cards.get(memory.id)
    if holder is None or holder.user == memory.user:
        return memory.id
    adopted = memory.user is None and memory.name is not None and memory.at == holder.at
    return memory.id if adopted else derived_id(memory.id, memory.user)
