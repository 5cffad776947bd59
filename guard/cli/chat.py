"""``guard chat``"""

from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from guard.cli.options import ConfigOption, load_settings
from guard.errors import GuardError, require, validated
from guard.settings import Endpoint, Settings

_SYSTEM = "You are a warm, honest companion. Answer briefly, in the user's language."


def command(
    base_url: Annotated[
        str | None, typer.Option(help="An OpenAI-compatible endpoint, if guard.toml has none.")
    ] = None,
    model: Annotated[str | None, typer.Option(help="The model at that endpoint.")] = None,
    folder: Annotated[
        Path | None,
        typer.Option("--dir", envvar="GUARD_DIR", help="The guard folder; else nothing is kept."),
    ] = None,
    user: Annotated[str, typer.Option(help="Your user ID.")] = "me",
    system: Annotated[str, typer.Option(help="The system prompt.", show_default=False)] = _SYSTEM,
    config: ConfigOption = None,
) -> None:
    """Chat with a model through the guard, and watch each step of the loop."""
    from guard.chat import Guard
    from guard.cli.conversation import Conversation

    settings = load_settings(config, folder and folder.expanduser())
    endpoint = _endpoint(settings, base_url=base_url, model=model)
    require("openai", extra="llm")
    with ExitStack() as opened:
        place = folder or opened.enter_context(TemporaryDirectory(prefix="guard-chat-"))
        bot = opened.enter_context(Guard(place, settings, llm=settings.llm or endpoint))
        conversation = Conversation(bot, user, endpoint, system)
        conversation.run()
        if folder is not None:
            conversation.flush()
    raise typer.Exit(2 if conversation.failed else 0)


def _endpoint(settings: Settings, **options: str | None) -> Endpoint:
    fields = settings.llm.model_dump() if settings.llm else {}
    fields |= {name: value for name, value in options.items() if value}
    if not fields.keys() >= options.keys():
        raise GuardError("give --base-url and --model, or set them under [llm] in guard.toml")
    return validated(Endpoint, fields)
