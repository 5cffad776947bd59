"""``guard memory relate | relations | graph | lesson | lessons``"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from guard.cli.memory.common import (
    GroupOption,
    SharedOption,
    UserOption,
    dump,
    open_store,
    say,
    show_memories,
    show_rows,
)
from guard.cli.options import ConfigOption, DirOption, JsonOption
from guard.cli.output import check_target, print_json

if TYPE_CHECKING:
    from guard.memory import Store, StoredMemory
    from guard.memory.inference import Edge

EntityArgument = Annotated[str | None, typer.Argument(help="Start from this entity.")]
DepthOption = Annotated[int, typer.Option(help="How many steps to go from the entity.")]
InferOption = Annotated[bool, typer.Option("--infer", help="Add what the stored ones suggest.")]


def relate(
    subject: Annotated[str, typer.Argument(help="An entity.")],
    relation: Annotated[str, typer.Argument(help="Such as works_at or friend_of.")],
    target: Annotated[str, typer.Argument(metavar="OBJECT", help="Another entity.")],
    folder: DirOption,
    evidence: Annotated[str, typer.Option(help="How it is known.")] = "",
    user: UserOption = None,
    group: GroupOption = None,
    shared: SharedOption = False,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Relate two entities."""
    with open_store(folder, config, create=True) as store:
        memory = store.relations.add(
            subject, relation, target, evidence=evidence, user=user, group=group, shared=shared
        )
    (dump if as_json else _confirm)(memory)


def relations(
    folder: DirOption,
    entity: EntityArgument = None,
    depth: DepthOption = 1,
    infer: InferOption = False,
    user: UserOption = None,
    group: GroupOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """List relations, or walk from an entity. With --user or --group, as that chat sees them."""
    with open_store(folder, config) as store:
        edges = _edges(store, entity, depth, infer, user, group)
    if as_json:
        dump(edges)
        return
    rows = [
        (
            edge.id or "inferred",
            edge.subject,
            edge.type,
            edge.object,
            edge.confidence,
            edge.evidence,
        )
        for edge in edges
    ]
    headings = ("ID", "Subject", "Relation", "Object", "Confidence", "Evidence")
    show_rows(headings, rows, empty="No relations.")


def graph(
    folder: DirOption,
    entity: EntityArgument = None,
    output: Annotated[Path, typer.Option("--output", "-o", help="The page.")] = Path("graph.html"),
    depth: DepthOption = 2,
    infer: InferOption = False,
    language: Annotated[Literal["en", "zh"], typer.Option("--lang", help="Its language.")] = "en",
    user: UserOption = None,
    group: GroupOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Draw the relations as one HTML page that needs nothing else."""
    from guard.memory.picture import graph_page

    check_target(output)
    with open_store(folder, config) as store:
        edges = _edges(store, entity, depth, infer, user, group)
    output.write_text(graph_page(edges, language), encoding="utf-8")
    if as_json:
        print_json({"output": str(output), "relations": len(edges)})
    else:
        say(f"Wrote {output}. Relations: {len(edges):,}")


def lesson(
    action: Annotated[str, typer.Argument(help="What was done.")],
    folder: DirOption,
    context: Annotated[str, typer.Option(help="In what situation.")] = "",
    outcome: Annotated[
        Literal["positive", "negative", "neutral"], typer.Option(help="How it went.")
    ] = "neutral",
    insight: Annotated[str, typer.Option(help="What it taught.")] = "",
    user: UserOption = None,
    group: GroupOption = None,
    shared: SharedOption = False,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Record a lesson."""
    scope = {"user": user, "group": group, "shared": shared}
    with open_store(folder, config, create=True) as store:
        memory = store.lessons.add(
            action, context=context, outcome=outcome, insight=insight, **scope
        )
    (dump if as_json else _confirm)(memory)


def lessons(
    folder: DirOption,
    query: Annotated[str | None, typer.Argument(help="Recall those that match this.")] = None,
    user: UserOption = None,
    group: GroupOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the lessons, or recall some for a chat."""
    with open_store(folder, config) as store:
        if query is None:
            found = store.lessons.list(user=user, group=group)
        else:
            found = store.lessons.recall(query, user=user, group=group)
    if as_json:
        dump(found)
    else:
        show_memories(found, empty="No lessons.")


def _edges(
    store: "Store", entity: str | None, depth: int, infer: bool, user: str | None, group: str | None
) -> list["Edge"]:
    if entity is None:
        stored = store.relations.list(user=user, group=group)
    else:
        stored = store.relations.walk(entity, depth=depth, user=user, group=group)
    return stored + (store.relations.infer(entity, user=user, group=group) if infer else [])


def _confirm(memory: "StoredMemory") -> None:
    say(f"Recorded {memory.id}: {memory.text}")
