"""Runs the summary and the extraction off the reply's path."""

import logging
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from weakref import WeakValueDictionary

from guard.activity import Activity, ChatKey
from guard.activity.messages import Progress
from guard.chat.learning.batch import Batch
from guard.chat.learning.facts import Extraction
from guard.chat.learning.summary import read_summary, summary_request
from guard.errors import GuardError
from guard.ledger import Purpose, TokenLedger
from guard.llm import ChatMessages, ChatModel, complete
from guard.memory import Store
from guard.settings import Settings
from guard.turn import Spending

log = logging.getLogger("guard")

SUMMARY: Purpose = "summary"
EXTRACTION: Purpose = "extraction"

_WORKERS = 4


class Learner:
    """Each job keeps a mark in each chat, which moves only when a batch has been learned."""

    def __init__(
        self,
        llm: ChatModel,
        store: Store,
        activity: Activity,
        ledger: TokenLedger,
        settings: Settings,
    ) -> None:
        self._llm, self._store, self._activity, self._ledger = llm, store, activity, ledger
        self._budget = settings.tokens.daily_budget
        learning = settings.learning
        intervals = {EXTRACTION: learning.extract_every, SUMMARY: learning.summarize_every}
        self._jobs = {job: every for job, every in intervals.items() if every}
        self.applying = threading.Lock()
        """Held while an answer is stored, so that nobody is forgotten in the middle of it."""
        self._pool = ThreadPoolExecutor(_WORKERS, thread_name_prefix="guard-learning")
        self._lock = threading.Lock()
        self._waiting: set[ChatKey] = set()
        self._turns: WeakValueDictionary[ChatKey, threading.Lock] = WeakValueDictionary()
        self._closing = False

    def nudge(self, chat: ChatKey) -> None:
        """A chat has a new message: see, in the background, whether a job is due."""
        with self._lock:
            if not self._closing and chat not in self._waiting:
                self._waiting.add(chat)
                self._pool.submit(self._work, chat, tail=False)

    def flush(self, chats: Iterable[ChatKey] | None = None) -> bool:
        """Finish these chats, or all, however short their tails. False if anything failed."""
        chats = self._activity.messages.chats() if chats is None else chats
        futures = [self._pool.submit(self._work, chat, tail=True) for chat in chats]
        return False not in [future.result() for future in futures]

    def close(self) -> None:
        """Wait for the calls that are under way. What has not begun keeps its mark."""
        with self._lock:
            self._closing = True
        self._pool.shutdown()

    def _work(self, chat: ChatKey, *, tail: bool) -> bool:
        with self._lock:
            turn = self._turns.setdefault(chat, threading.Lock())
        with turn:
            if not tail:
                with self._lock:
                    self._waiting.discard(chat)
            return False not in [self._run(chat, job, tail) for job in self._jobs]

    def _run(self, chat: ChatKey, job: Purpose, tail: bool) -> bool:
        least = 1 if tail else self._jobs[job]
        try:
            while (tail or self._may_spend()) and self._step(chat, job, least):
                pass
        except Exception as error:
            unforeseen = not isinstance(error, GuardError)
            log.warning(
                "the %s failed and will be tried again: %s", job, error, exc_info=unforeseen
            )
            return False
        return True

    def _may_spend(self) -> bool:
        spending = Spending(used=self._ledger.used_today(), budget=self._budget)
        return not (self._closing or spending.exhausted)

    def _step(self, chat: ChatKey, job: Purpose, least: int) -> bool:
        """Learn from the next batch, if there is one."""
        messages, erasures = self._activity.messages, self._activity.erasures()
        batch = Batch.take(messages.read(chat, after=messages.progress(chat, job).message))
        if len(batch.messages) < least and not batch.full:
            return False
        request, keep = self._prepare(chat, job, batch)
        answer = complete(self._llm, request)
        with self.applying:
            # After an erasure the answer may hold what was erased, so the batch is read anew.
            current = self._activity.erasures() == erasures
            if answer.usage is not None:
                self._ledger.record(answer.usage, purpose=job, chat=str(chat) if current else None)
            if current:
                progress = Progress(batch.last_row, keep(answer.text) or "")
                messages.advance(chat, job, progress, erasures=erasures)
        return True

    def _prepare(
        self, chat: ChatKey, job: Purpose, batch: Batch
    ) -> tuple[ChatMessages, Callable[[str], str | None]]:
        """A job's request, and what stores its answer and gives the text to carry forward."""
        summary = self._activity.messages.progress(chat, SUMMARY).text
        if job == SUMMARY:
            return summary_request(batch, summary), read_summary
        extraction = Extraction(self._store, chat.group, batch)
        return extraction.request(summary), extraction.apply
