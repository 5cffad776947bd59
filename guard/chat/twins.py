"""Makes the ``a…`` twin of a method."""

import asyncio
import functools
from collections.abc import Callable, Coroutine
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def twin(method: Callable[Arguments, Result]) -> Callable[Arguments, Coroutine[Any, Any, Result]]:
    """The same call on a worker thread, so that no disk or plugin holds up the event loop."""

    @functools.wraps(method)
    async def on_thread(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return await asyncio.to_thread(method, *args, **kwargs)

    on_thread.__name__ = f"a{method.__name__}"
    on_thread.__doc__ = f"`{method.__name__}`, off the event loop."
    return on_thread
