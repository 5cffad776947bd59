"""Gets the verdict on a draft, and does the bookkeeping that goes with it."""

from dataclasses import dataclass

from guard.activity import Action
from guard.chat.drafts import Draft, as_message
from guard.chat.scene import Scene
from guard.errors import GuardError
from guard.ledger import Purpose
from guard.records import Message
from guard.turn import MAX_REPLY_CHARACTERS
from guard.usage import read_usage
from guard.verdict import Usage, Verdict


@dataclass(slots=True)
class Judged:
    """A draft with its verdict, and where both are on record."""

    draft: Draft
    message: Message
    verdict: Verdict
    usage: Usage | None = None
    token_row: int | None = None
    verdict_row: int | None = None


class Judge:
    """Judges the drafts of one exchange."""

    def __init__(self, scene: Scene, exchange: str) -> None:
        self._scene, self._exchange = scene, exchange
        self._ledger = scene.parts.ledger
        self._shadow = scene.settings.mode == "shadow"
        self._purpose: Purpose = "chat" if scene.message else "proactive"
        self.seat = scene.parts.floors.join(scene.chat, sees_sent=scene.reads_stored_history)

    def judge(self, draft: Draft, *, after: list[str], attempt: int) -> Judged:
        """Verify a draft as the continuation of the bubbles that came before it."""
        judged = Judged(draft, as_message(draft), Verdict())
        message, faults = judged.message, self._scene.faults
        reply = "\n".join([*after, message.content])
        if draft.usage is not None:
            with faults.contained("booking tokens"):
                judged.usage = read_usage(draft.usage, model=draft.model)
                judged.token_row = self._book(judged.usage, self._purpose)
        attached = bool(message.tool_calls or message.media)
        if draft.text is None or (attached and not reply.strip()):
            return judged
        with faults.contained("verifying"):
            self._verify(judged, reply, attached, attempt)
        judged.verdict = faults.added_to(judged.verdict, self._scene.settings)
        if not (judged.verdict.ok or self._shadow):
            self.seat.hold("\n".join(after))
            self._rebook(judged, "verify")
        return judged

    def conclude(self, judged: Judged, action: Action) -> None:
        """Record what became of an exchange's last draft."""
        if action == "sent_anyway" and not self._shadow:
            self._rebook(judged, self._purpose)
        if self._scene.verdict_keeper is not None and judged.verdict_row is not None:
            with self._scene.faults.contained("recording the outcome"):
                self._scene.verdict_keeper.conclude(judged.verdict_row, action)

    def _verify(self, judged: Judged, reply: str, attached: bool, attempt: int) -> None:
        if len(reply) > MAX_REPLY_CHARACTERS:  # The model's doing, so a fault and no bad argument.
            limit = f"{len(reply):,} characters; the limit is {MAX_REPLY_CHARACTERS:,}"
            raise GuardError(limit, field="draft")
        scene = self._scene
        turn = scene.turn(reply, media=attached, under_way=self.seat.hold(reply))
        verdict = scene.parts.verifier.verify_turn(turn)
        judged.verdict = scene.faults.added_to(verdict, scene.settings)
        for usage in verdict.usage:
            self._book(usage, "verify")
        if scene.verdict_keeper is not None:
            judged.verdict_row = scene.verdict_keeper.judged(
                turn,
                judged.verdict,
                at=scene.parts.now(),
                exchange=self._exchange,
                attempt=attempt,
                shadow=self._shadow,
            )

    def _book(self, usage: Usage, purpose: Purpose) -> int:
        keeper = self._scene.verdict_keeper
        chat = None if keeper and keeper.forgotten() else str(self._scene.chat)
        return self._ledger.record(usage, purpose=purpose, chat=chat)

    def _rebook(self, judged: Judged, purpose: Purpose) -> None:
        if judged.token_row is not None:
            with self._scene.faults.contained("booking tokens"):
                self._ledger.rebook(judged.token_row, purpose)
