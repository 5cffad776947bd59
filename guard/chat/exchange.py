"""One message and the reply to it."""

import asyncio
import inspect
import threading
import uuid
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from guard.activity import Action
from guard.chat import policy
from guard.chat.briefing import write_prompts
from guard.chat.drafts import GOING_OUT, Attempt, Draft, DraftLike, Outcome, as_draft
from guard.chat.incoming import Incoming
from guard.chat.judge import Judge, Judged
from guard.chat.outbox import Outbox
from guard.chat.scene import Scene
from guard.chat.twins import twin
from guard.chat.wording import WORDING
from guard.errors import validated
from guard.records import Message
from guard.text import analyse
from guard.text.distress import in_distress
from guard.verdict import Usage, Verdict

if TYPE_CHECKING:
    from guard.memory import Recall


class Exchange:
    """What `Chat.receive` returns: whether to speak, what to tell the model, and the way out."""

    def __init__(self, scene: Scene) -> None:
        self.id = uuid.uuid4().hex
        self.user = scene.user
        """The person who is being answered."""
        self.message = scene.message
        self.signal = scene.signal
        self.recall: Recall | None = scene.recall
        """What the store recalled; `None` without a folder."""
        self.memories, self.promises = scene.memories, scene.promises
        """What the checks are given: the store's and the host's. `None` is unknown."""
        self.shadow = scene.settings.mode == "shadow"
        """Nothing will be changed, so a stream need not be held."""
        self.prompt = scene.asked
        """The block for the model: summary, memories, promises, recent messages, the message."""
        self.briefing = ""
        """The same without any message, for a host that sends its own."""
        with scene.faults.contained("writing the prompt"):
            self.prompt, self.briefing = write_prompts(scene)
        self._scene, self._judge, self._outbox = scene, Judge(scene, self.id), Outbox(scene)
        self._lock = threading.RLock()
        self._round: list[Judged] = []  # The drafts since the last outcome.
        self._unsent: list[Judged] = []
        self._cut_short: Outcome | None = None
        self._fallback: str | None = None
        self._last_sent: str | None = None

    def reply(self, generate: Callable[[Attempt], DraftLike], *, record: bool = True) -> Outcome:
        """Draft, verify, draft again under the constraint, then apply ``on_fail``."""
        step: Attempt | Outcome = self._begin()
        while isinstance(step, Attempt):
            step = self.submit(generate(step), record=record)
        return step

    async def areply(
        self,
        generate: Callable[[Attempt], Awaitable[DraftLike] | DraftLike],
        *,
        record: bool = True,
    ) -> Outcome:
        """`reply` for an event loop. A callback that is not async runs on a worker thread."""
        step: Attempt | Outcome = self._begin()
        while isinstance(step, Attempt):
            is_async = inspect.iscoroutinefunction(generate)
            draft = generate(step) if is_async else await asyncio.to_thread(generate, step)
            ready = await draft if isinstance(draft, Awaitable) else draft
            step = await self.asubmit(ready, record=record)
        return step

    def submit(
        self, draft: DraftLike, *, retry: bool = True, record: bool = True, more: bool = False
    ) -> Attempt | Outcome:
        """One step of `reply`: the request for another draft, or the outcome.

        Args:
            draft: What the model wrote.
            retry: False if the host cannot draft again; then it is always an `Outcome`.
            record: False to leave it to the host to call `sent`.
            more: This bubble is not the reply's last; see `sent`.
        """
        with self._lock:
            step = self._cut_short or self._decide(as_draft(draft), retry)
            if isinstance(step, Outcome):
                self._round = []
                stops = more and step.action in ("dropped", "fallback")
                if record:
                    self.sent(step.draft if step.goes_out else step.text, more=more)
                # The later bubbles of a reply that was stopped make no sense alone.
                self._cut_short = replace(step, text=None, action="dropped") if stops else None
            return step

    def verify(self, draft: DraftLike) -> Verdict:
        """The verdict on a draft, for a host that decides for itself what follows."""
        with self._lock:
            return self._judged(as_draft(draft) or Draft(None)).verdict

    def sent(
        self, text: DraftLike = None, *, message_id: str | int | None = None, more: bool = False
    ) -> None:
        """Record what went out. Nothing else enters the history.

        With ``more``, later bubbles are judged and recorded together with this one, until a call
        without it.
        """
        draft = as_draft(text)
        message_id = validated(Incoming, {"message_id": message_id}).message_id
        with self._lock:
            if draft is not None:
                self._take_out(draft, message_id)
            elif self._round and not self._outbox.bubbles:
                self._judge.conclude(self._round[-1], "dropped")
            self._round, self._unsent, self._fallback = [], [], None
            if more:
                self._judge.seat.hold("\n".join(self._outbox.bubbles))
            else:
                said = self._outbox.close()
                self._judge.seat.sent(said)
                self._cut_short, self._last_sent = None, said or self._last_sent

    def add(self, message: Message | Mapping[str, Any]) -> None:
        """Bring in a tool call or a tool's result, as a source for the drafts that follow."""
        with self._lock:
            self._scene.add(validated(Message, message, within="message"))

    asubmit = twin(submit)
    averify = twin(verify)
    asent = twin(sent)
    aadd = twin(add)

    def _begin(self) -> Attempt:
        self._round = []  # A callback that raised may have left drafts there.
        return Attempt()

    def _judged(self, draft: Draft) -> Judged:
        number = len(self._round) + 1
        judged = self._judge.judge(draft, after=self._outbox.bubbles, attempt=number)
        self._round.append(judged)
        self._unsent.append(judged)
        return judged

    def _decide(self, draft: Draft | None, retry: bool) -> Attempt | Outcome:
        number = len(self._round) + 1
        if draft is None:
            return self._outcome(policy.in_place_of_silence(self._situation()), number)
        verdict = self._judged(draft).verdict
        can_retry = retry and not verdict.ok and not self._scene.spending().exhausted
        decision = policy.decide(verdict, self._situation(), attempt=number, can_retry=can_retry)
        if decision == "retry":
            return Attempt(number + 1, verdict.constraint, draft.text, verdict)
        return self._outcome(decision, number)

    def _situation(self) -> policy.Situation:
        scene, distress = self._scene, False
        with scene.faults.contained("reading the message"):
            distress = analyse(scene.asked).read(in_distress)
        in_group = scene.chat.group is not None
        return policy.Situation(scene.settings, in_group, distress, bool(self._outbox.bubbles))

    def _outcome(self, action: Action, attempts: int) -> Outcome:
        last = self._round[-1] if self._round else None
        text = last.draft.text if last and action in GOING_OUT else None
        self._judge.seat.hold("\n".join([*self._outbox.bubbles, text or ""]).strip())
        if action == "fallback":
            words = WORDING[self._scene.language(last.message.content if last else "")]
            shipped = words.comfort if self._situation().distress else words.fallback
            text = self._fallback = self._scene.settings.fallback or shipped
        if last is None:
            return Outcome(text, action, Verdict(), attempts)
        self._judge.conclude(last, action)
        return Outcome(text, action, last.verdict, attempts, last.draft, _spent(self._round))

    def _take_out(self, draft: Draft, message_id: str | None) -> None:
        if draft.text is not None and draft.text == self._fallback:
            self._outbox.put_fallback(draft.text, message_id)
            return
        judged = next((j for j in reversed(self._unsent) if j.draft.text == draft.text), None)
        if judged is None:
            if draft.text and draft.text == self._last_sent:
                return  # `reply` has recorded it already.
            judged = self._judged(draft)
        if any(judged is undecided for undecided in self._round):
            self._judge.conclude(judged, "passed" if judged.verdict.ok else "sent_anyway")
        self._outbox.put(judged, message_id)


def _spent(drafts: list[Judged]) -> Usage:
    usages = [judged.usage for judged in drafts if judged.usage]
    return Usage(
        input=sum(usage.input for usage in usages),
        cached=sum(usage.cached for usage in usages),
        output=sum(usage.output for usage in usages),
        model=usages[-1].model if usages else None,
    )
