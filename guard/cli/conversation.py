"""The terminal side of ``guard chat``."""

import sys
from collections.abc import Iterator

from rich.text import Text

from guard.chat import Attempt, Draft, Exchange, Guard, Outcome, without_reasoning
from guard.cli.findings import show_finding
from guard.cli.output import complain, terminal
from guard.errors import GuardError, unknown
from guard.llm import complete
from guard.settings import Endpoint
from guard.text import printable, shorten


class Conversation:
    """Reads lines, answers each through the loop, and shows what the loop did."""

    def __init__(self, bot: Guard, user: str, endpoint: Endpoint, system: str) -> None:
        self._bot, self._user, self._endpoint, self._system = bot, user, endpoint, system
        self._chat, self._console = bot.private_chat(user), terminal()
        self._prompt = ""
        self._seen = set(self._memories())
        self._commands = {
            "/prompt": lambda: self._say("prompt", self._prompt),
            "/memories": lambda: self._say("memories", "\n".join(self._memories().values())),
            "/flush": self.flush,
        }
        self.failed = False
        """The last message got no answer from the model."""

    def run(self) -> None:
        """Talk until ``/quit`` or the end of the input."""
        self._aside("commands", f"{', '.join(self._commands)}, /quit")
        for line in self._lines():
            if line in self._commands:
                self._commands[line]()
            elif line.startswith("/") and line[1:].isalpha():
                complain(unknown("command", line, [*self._commands, "/quit"]))
            elif line:
                self._answer(line)

    def flush(self) -> None:
        """Learn from the last messages now."""
        if not self._chat.flush():
            self._aside("learning", "the model failed; these messages will be read again")
        self._show_learned()

    def _lines(self) -> Iterator[str]:
        typed = sys.stdin.isatty()
        while True:
            try:
                line = input("you> " if typed else "").lstrip("\ufeff").strip()
            except (EOFError, KeyboardInterrupt):
                return
            except UnicodeDecodeError:
                raise GuardError(f"standard input is not {sys.stdin.encoding}") from None
            if line == "/quit":
                return
            if line and not typed:
                self._say("you", line)
            yield line

    def _answer(self, line: str) -> None:
        exchange = self._chat.receive(line, system=self._system)
        self._prompt = exchange.prompt
        for memory in exchange.memories or ():
            self._aside("recalled", f"[{memory.id}] {memory.text}")
        try:
            outcome = self._draft_until_done(exchange)
        except GuardError as error:
            complain(str(error))
            self.failed = True
            return
        self.failed = False
        self._say("bot", outcome.text or "")
        usage = outcome.usage
        spent = f"{usage.input:,} tokens in, {usage.output:,} out"
        self._aside(outcome.action, f"draft {outcome.attempts}; {spent}")
        self._show_learned()

    def _draft_until_done(self, exchange: Exchange) -> Outcome:
        step: Attempt | Outcome = Attempt()
        while isinstance(step, Attempt):
            instructions = f"{self._system}\n{step.constraint}".strip()
            messages = [
                {"role": "system", "content": instructions},
                {"role": "user", "content": exchange.prompt},
            ]
            answer = complete(self._endpoint, messages)
            text = without_reasoning(answer.text)
            step = exchange.submit(Draft(text, answer.usage, self._endpoint.model))
            for finding in () if step.verdict is None else step.verdict.findings:
                show_finding(self._console, text, finding)
        return step

    def _memories(self) -> dict[str | None, str]:
        return {m.id: f"[{m.id}] {m.text}" for m in self._bot.store.memories(user=self._user)}

    def _show_learned(self) -> None:
        for memory_id, line in self._memories().items():
            if memory_id not in self._seen:
                self._seen.add(memory_id)
                self._aside("learned", line)

    def _say(self, speaker: str, text: str) -> None:
        shown = "\n".join(map(printable, text.splitlines())) or "(nothing)"
        self._console.print(Text.assemble((f"{speaker}> ", "bold"), shown), soft_wrap=True)

    def _aside(self, label: str, words: str) -> None:
        self._console.print(f"  {label}: {shorten(words, 200)}", style="dim", soft_wrap=True)
