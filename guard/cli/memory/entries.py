"""``guard memory add | list | recall | remove | forget | promises``"""

from datetime import datetime
from typing import Annotated, Any, Literal

import typer

from guard.cli.memory.common import (
    GroupOption,
    NameOption,
    SharedOption,
    UserOption,
    about,
    dump,
    open_store,
    say,
    show_memories,
    show_rows,
)
from guard.cli.options import ConfigOption, DirOption, JsonOption
from guard.cli.output import print_json
from guard.errors import GuardError
from guard.records import Kind, Party, Promise

KindOption = Annotated[Kind | None, typer.Option(help="One kind of memory.")]
_CONTEXT = "Context"
PlaceOption = Annotated[str | None, typer.Option(help="Where.", rich_help_panel=_CONTEXT)]
PeopleOption = Annotated[
    list[str] | None,
    typer.Option("--with", help="With whom. Repeatable.", rich_help_panel=_CONTEXT),
]
EmotionOption = Annotated[str | None, typer.Option(help="The mood.", rich_help_panel=_CONTEXT)]
ActivityOption = Annotated[str | None, typer.Option(help="Doing what.", rich_help_panel=_CONTEXT)]
ChannelOption = Annotated[str | None, typer.Option(help="On what.", rich_help_panel=_CONTEXT)]


def add(
    text: Annotated[str, typer.Argument(help="What to remember.")],
    folder: DirOption,
    kind: KindOption = None,
    user: UserOption = None,
    name: NameOption = None,
    group: GroupOption = None,
    shared: SharedOption = False,
    weight: Annotated[float | None, typer.Option(help="From 1 to 10; 6 by default.")] = None,
    tag: Annotated[list[str] | None, typer.Option(help="A tag. Repeatable.")] = None,
    by: Annotated[Party | None, typer.Option(help="Of a promise: who made it.")] = None,
    due: Annotated[
        str | None, typer.Option(help="Of a promise: an ISO date or time, or words.")
    ] = None,
    place: PlaceOption = None,
    people: PeopleOption = None,
    emotion: EmotionOption = None,
    activity: ActivityOption = None,
    channel: ChannelOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Remember something. A repeat merges, and a correction supersedes."""
    if (by or due) and kind != "promise":
        raise GuardError("--by and --due go with --kind promise")
    context = _context(place=place, people=people, activity=activity, channel=channel)
    details: dict[str, Any] = {"user": user, "name": name, "group": group, "shared": shared}
    details |= {"weight": weight, "tags": tag, "emotion": emotion, "context": context}
    with open_store(folder, config, create=True) as store:
        before = store.count(user=user, state=None)
        if kind == "promise":
            memory_id = store.promises.add(text, by=by or "assistant", due=due, **details).id
        else:
            memory_id = store.add(text, kind=kind or "fact", **details).id
        is_new = store.count(user=user, state=None) > before
        [memory] = store.memories(search=memory_id, user=user, state=None, limit=1)
        outdated = store.memories(user=user, state="superseded") if is_new else []
    if as_json:
        dump(memory)
        return
    say(f"{'Added' if is_new else 'Already known as'} {memory.id}: {memory.text}")
    for old in outdated:
        if old.superseded_by == memory.id:
            say(f"It supersedes {old.id}: {old.text}")


def list_(
    folder: DirOption,
    user: UserOption = None,
    group: GroupOption = None,
    kind: KindOption = None,
    state: Annotated[
        Literal["live", "superseded", "archived", "closed", "all"],
        typer.Option(help="Which memories."),
    ] = "live",
    search: Annotated[str | None, typer.Option(help="Words that they must hold.")] = None,
    tag: Annotated[str | None, typer.Option(help="A tag that they must have.")] = None,
    order: Annotated[
        Literal["oldest", "newest", "weight"], typer.Option(help="Which come first.")
    ] = "oldest",
    limit: Annotated[int | None, typer.Option(help="At most this many.")] = None,
    offset: Annotated[int, typer.Option(help="Skip this many.")] = 0,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """List memories, whoever may see them."""
    with open_store(folder, config) as store:
        memories = store.memories(
            user=user,
            group=group,
            kind=kind,
            state=None if state == "all" else state,
            search=search,
            tag=tag,
            order=order,
            limit=limit,
            offset=offset,
        )
    (dump if as_json else show_memories)(memories)


def recall(
    folder: DirOption,
    query: Annotated[str, typer.Argument(help="What was said.")] = "",
    user: UserOption = None,
    group: GroupOption = None,
    limit: Annotated[int, typer.Option(help="At most this many.")] = 12,
    budget: Annotated[int | None, typer.Option(help="At most this many characters.")] = None,
    min_weight: Annotated[float | None, typer.Option(help="The least effective weight.")] = None,
    kind: KindOption = None,
    place: PlaceOption = None,
    people: PeopleOption = None,
    emotion: EmotionOption = None,
    activity: ActivityOption = None,
    channel: ChannelOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show what a chat would recall, and why. Nothing counts as a hit."""
    with open_store(folder, config) as store:
        found = store.recall(
            query,
            user=user,
            group=group,
            limit=limit,
            char_budget=budget,
            min_weight=min_weight,
            kind=kind,
            context=_context(
                place=place, people=people, emotion=emotion, activity=activity, channel=channel
            ),
        )
    if as_json:
        dump(found)
        return
    rows = [
        (memory.id, memory.kind, ranks.keyword, ranks.semantic, ranks.weight, memory.text)
        for memory, ranks in zip(found.items, found.trace.ranks, strict=True)
    ]
    hint = " Name the chat with --user or --group." if user is None and group is None else ""
    headings = ("ID", "Kind", "Keyword rank", "Semantic rank", "Weight rank", "Text")
    show_rows(headings, rows, empty=f"Nothing recalled.{hint}")
    if found.trace.withheld:
        say(f"Withheld from this chat: {found.trace.withheld}")


def remove(
    memory_id: Annotated[str, typer.Argument(metavar="ID", help="The memory's ID.")],
    folder: DirOption,
    force: Annotated[bool, typer.Option("--force", help="Even if it is a core memory.")] = False,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Remove one memory. The journal keeps its past."""
    with open_store(folder, config) as store:
        memory = store.remove(memory_id, force=force)
    if as_json:
        dump(memory)
    else:
        say(f"Removed {memory.id}: {memory.text}")


def forget(
    folder: DirOption,
    user: Annotated[str, typer.Option(help="The person's ID.")],
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Erase a person from every file in the folder, backups included. It cannot be undone."""
    with open_store(folder, config) as store:
        count = store.forget(user=user)
    if as_json:
        print_json({"user": user, "memories": count})
    else:
        say(f"Forgot {user}. Memories erased: {count}. What others said of them remains.")


def promises(
    folder: DirOption,
    user: UserOption = None,
    group: GroupOption = None,
    due: Annotated[bool, typer.Option("--due", help="Only those that have fallen due.")] = False,
    closed: Annotated[bool, typer.Option("--all", help="Closed ones too.")] = False,
    done: Annotated[str | None, typer.Option(metavar="ID", help="Close one as done.")] = None,
    cancel: Annotated[str | None, typer.Option(metavar="ID", help="Cancel one.")] = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the open promises, or close one."""
    with open_store(folder, config) as store:
        book, found = store.promises, []
        if done is not None:
            found.append(book.close(done, "done"))
        if cancel is not None:
            found.append(book.close(cancel, "cancelled"))
        if not found and due:
            found = book.due(user=user, group=group)
        elif not found:
            found = book.list(user=user, group=group, status=None if closed else "open")
    (dump if as_json else _show_promises)(found)


def _show_promises(found: list[Promise]) -> None:
    rows = [
        (
            promise.id,
            promise.by,
            about(promise.user, promise.name),
            f"{promise.due:%Y-%m-%d %H:%M}" if isinstance(promise.due, datetime) else promise.due,
            promise.status,
            promise.text,
        )
        for promise in found
    ]
    show_rows(("ID", "By", "With", "Due", "Status", "Text"), rows, empty="No promises.")


def _context(**fields: object) -> dict[str, object] | None:
    return {name: value for name, value in fields.items() if value} or None
