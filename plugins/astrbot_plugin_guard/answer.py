"""One run of AstrBot's agent, from the request to what is sent and saved."""

from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile
from typing import Any

from astrbot.api import logger
from astrbot.api.event import AstrMessageEvent
from astrbot.api.message_components import Plain
from astrbot.api.provider import LLMResponse, ProviderRequest
from astrbot.api.star import Context
from astrbot.core.agent.message import Message as Saved
from astrbot.core.agent.message import TextPart, ThinkPart

from guard import Attempt, Draft, Exchange, Message, Outcome
from guard_hosts.calls import joined, last_raw, summary

from .reading import as_draft, as_messages

# What later plugins see of a dropped reply. Were it blank, AstrBot would not save the user's turn.
_NOTHING = "…"
# Words beside a tool call are sent before any hook is told which tool it is.
_SOME_TOOL = ({"name": "tool"},)


class Answer:
    """Changing the response alone would send the right text and save the wrong one."""

    def __init__(
        self,
        context: Context,
        request: ProviderRequest,
        exchange: Exchange,
        note: Callable[[Message], None],
    ) -> None:
        self._context, self._request, self._exchange, self._note = context, request, exchange, note
        self._run: Any = None
        self._known: list[Saved] = []
        self._asides: dict[str, bool] = {}  # Words beside a tool call, and whether they may go.
        self._outcome: Outcome | None = None

    def begin(self, run: Any) -> None:
        """The agent starts, with the messages that it will save."""
        self._run, self._known = run, list(run.messages)

    async def settle(self, event: AstrMessageEvent, response: LLMResponse) -> None:
        """Judge the final answer, and put the outcome into the response and the history."""
        await self._catch_up()
        self._outcome = outcome = await self._decide(event, as_draft(response, self._request.model))
        if line := summary(outcome):
            logger.info(f"reply-guard: {line}")
        if not outcome.goes_out:
            self._replace(event, response, LLMResponse("assistant", outcome.text or _NOTHING))
        elif last_raw(outcome) is not response:
            self._replace(event, response, last_raw(outcome))
        await self._exchange.asent(outcome.draft if outcome.goes_out else outcome.text)
        if outcome.text:
            self._note(Message(role="assistant", content=outcome.text))

    async def screen(self, event: AstrMessageEvent) -> None:
        """Keep what is blocked out of a result that is about to be sent."""
        result = event.get_result()
        if result is None or not result.is_llm_result():
            return
        if self._outcome is None:
            await self._catch_up()
            for part in result.chain:
                if isinstance(part, Plain):
                    await self._judge_aside(part.text)
        dropped = self._outcome is not None and self._outcome.action == "dropped"
        result.chain = [
            part
            for part in result.chain
            if not isinstance(part, Plain) or (not dropped and self._asides.get(part.text, True))
        ]
        if not result.chain:
            event.clear_result()

    async def _decide(self, event: AstrMessageEvent, draft: Draft) -> Outcome:
        # An outside runner, such as Dify's, has no messages here to ask again with.
        step = await self._exchange.asubmit(draft, retry=self._is_saved_here(), record=False)
        while isinstance(step, Attempt):
            try:
                draft, retry = await self._draft_again(event, step.constraint), True
            except Exception:  # AstrBot would log it and send the rejected draft.
                logger.exception("reply-guard: the model gave no second draft")
                draft, retry = replace(draft, usage=None), False
            step = await self._exchange.asubmit(draft, retry=retry, record=False)
        return step

    async def _draft_again(self, event: AstrMessageEvent, constraint: str) -> Draft:
        context, request, messages = self._context, self._request, self._run.messages[:-1]
        system = as_messages([messages.pop(0)])[0].content if messages[0].role == "system" else ""
        provider = event.get_extra("selected_provider")
        response = await context.llm_generate(
            chat_provider_id=provider
            or await context.get_current_chat_provider_id(event.unified_msg_origin),
            system_prompt=joined(system, constraint),
            contexts=messages,
            model=request.model,
        )
        if response.role != "assistant":
            raise RuntimeError(f"its answer has the role {response.role!r}")
        return as_draft(response, request.model)

    def _replace(self, event: AstrMessageEvent, response: LLMResponse, by: LLMResponse) -> None:
        text, thoughts = by.completion_text, by.reasoning_content
        response.result_chain = by.result_chain
        response.completion_text = text
        response.raw_completion = by.raw_completion
        response.reasoning_content, response.reasoning_signature = thoughts, by.reasoning_signature
        event.set_extra("_llm_reasoning_content", thoughts)
        if not self._is_saved_here():
            return
        self._run.messages.pop()
        if self._outcome and self._outcome.action != "dropped":
            thinks = thoughts is not None or by.reasoning_signature
            think = ThinkPart(think=thoughts or "", encrypted=by.reasoning_signature)
            parts = [think, TextPart(text=text)] if thinks else [TextPart(text=text)]
            self._run.messages.append(Saved(role="assistant", content=parts))

    def _is_saved_here(self) -> bool:
        messages = self._run.messages if self._run else []
        return len(messages) > 1 and messages[-1].role == "assistant"

    async def _catch_up(self) -> None:
        """Bring in the tool calls and results so far, without any words that were blocked."""
        known = set(map(id, self._known))
        messages = self._run.messages if self._run else []
        new = list(takewhile(lambda saved: id(saved) not in known, reversed(messages)))[::-1]
        self._known += new
        for saved in (saved for saved in new if saved.tool_calls or saved.role == "tool"):
            if saved.tool_calls and isinstance(saved.content, list):
                saved.content = [part for part in saved.content if await self._stays(part)] or None
            for message in as_messages([saved]):
                await self._exchange.aadd(message)
                self._note(message)

    async def _stays(self, part: object) -> bool:
        return not isinstance(part, TextPart) or await self._judge_aside(part.text)

    async def _judge_aside(self, text: str) -> bool:
        if text not in self._asides:
            draft = Draft(text, tool_calls=_SOME_TOOL)
            step = await self._exchange.asubmit(draft, retry=False, record=False)
            self._asides[text] = isinstance(step, Outcome) and step.goes_out
        return self._asides[text]
