"""What comes out: findings, scores and one line of constraint."""

from typing import Literal, NoReturn

from pydantic import computed_field

from guard.records import Memory, Message, Promise, Record
from guard.text import Span, encodable

Level = Literal["note", "block"]
Dimension = Literal["fact", "risk", "expression", "relation", "intent"]

_LONGEST_EVIDENCE = 2000


class Evidence(Record):
    """A memory, message or promise behind a finding."""

    kind: Literal["memory", "message", "promise"]
    id: str | None = None
    text: str
    user: str | None = None
    """Whom it is about or who said it, so that it can be erased with them."""
    private: bool = False
    """A group may not see it, so it is never quoted in a constraint there."""

    @classmethod
    def of(cls, source: Memory | Message | Promise, excerpt: str | None = None) -> "Evidence":
        """Cite a source, or an excerpt of it."""
        if isinstance(source, Message):
            text = (excerpt or source.content)[:_LONGEST_EVIDENCE]
            return cls(kind="message", id=source.id, text=encodable(text), user=source.user)
        return cls(
            kind="memory" if isinstance(source, Memory) else "promise",
            id=source.id,
            text=encodable((excerpt or source.text)[:_LONGEST_EVIDENCE]),
            user=source.user,
            private=source.private,
        )


class Finding(Record):
    """One fault in a reply."""

    check: str
    rule: str
    level: Level
    span: Span
    """In code points of the reply as it was given."""
    quote: str
    evidence: tuple[Evidence, ...] = ()
    summary: str = ""
    """What the rule catches, in a line."""
    constraint: str = ""
    sure: bool = True
    """False where the check could not tell; such a finding is always a note."""
    unchecked: bool = False
    """The sources that would settle it were not given."""

    @property
    def rule_id(self) -> str:
        """The rule as the settings name it, such as ``provenance/contradicted``."""
        return f"{self.check}/{self.rule}"


class Scores(Record):
    """1 is clean. Scores never offset one another, and never decide whether a reply is ok."""

    fact: float = 1.0
    risk: float = 1.0
    expression: float = 1.0
    relation: float = 1.0
    intent: float = 1.0
    total: float = 1.0


class Usage(Record):
    """The tokens of one model call. `input` includes `cached`."""

    input: int = 0
    cached: int = 0
    output: int = 0
    model: str | None = None


class Verdict(Record):
    """The answer for one reply. The reply itself is never changed."""

    findings: tuple[Finding, ...] = ()
    """Blocks first, then by span and rule."""
    constraint: str = ""
    """One line for the next attempt; empty when the reply is ok."""
    scores: Scores = Scores.model_construct()
    errors: tuple[str, ...] = ()
    """The plugins that raised, each as ``name: error``."""
    skipped: tuple[str, ...] = ()
    """The checks that could not read the reply's language."""
    usage: tuple[Usage, ...] = ()
    """What reviewers spent."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def ok(self) -> bool:
        """Whether the reply may go out: no finding has the level ``block``."""
        return all(finding.level != "block" for finding in self.findings)

    def __bool__(self) -> NoReturn:
        raise TypeError("a verdict is neither true nor false: test verdict.ok")
