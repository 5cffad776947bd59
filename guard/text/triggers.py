"""Finds the literal words that a pattern cannot match without, so that it seldom has to run."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

Need = frozenset[str]
"""Literals of which one must be in the text."""

_TOKEN = re.compile(
    r"(?P<open>\((?:\?(?:P<\w+>|<?[=!]|[:>]))?)"
    r"|(?P<repeat>(?:[?*+]|\{\d*,?\d*\})[?+]?)"
    r"|\{(?P<macro>\w+)\}"
    r"|\[(?P<characters>[^\x00-\x7f]+)\]"
    r"|\[(?:\\.|[^\]])+\]|\\.| ?~+\d+ ?|[.^$|)]"
    r"|(?P<literal>(?:(?! ~)[^\\()\[\]{}?*+.^$|~](?![?*+]|\{[\d,]))+|.)"
)
_LOOKAROUNDS = {"(?=", "(?!", "(?<=", "(?<!"}


def needs_of(pattern: str, macro: Callable[[str], Sequence[Need]]) -> list[Need]:
    """What any text that ``pattern`` matches must contain, the rarest first."""
    return sorted(_group(_TOKEN.finditer(pattern), macro), key=_rarity, reverse=True)


@lru_cache(maxsize=512)
def shortest(need: Need) -> int:
    """The length of a need's shortest literal. A Chinese character tells as much as 3 letters."""
    return min(map(len, map(str.encode, need)))


def _rarity(need: Need) -> float:
    """Roughly how seldom a need is met."""
    return shortest(need) - min(0.9, len(need) / 100)


def _group(tokens: Iterator[re.Match[str]], macro: Callable[[str], Sequence[Need]]) -> list[Need]:
    """The needs of the tokens up to the closing parenthesis."""
    branches: list[list[Sequence[Need]]] = [[]]
    for token in tokens:
        atoms = branches[-1]
        if token[0] == ")":
            break
        if token[0] == "|":
            branches.append([])
        elif token["open"]:
            inner = _group(tokens, macro)
            atoms.append([] if token[0] in _LOOKAROUNDS else inner)
        elif token["repeat"]:
            if atoms and token[0].startswith(("?", "*", "{0", "{,")):
                atoms[-1] = []
        elif token["macro"]:
            atoms.append(macro(token["macro"]))
        elif token["characters"]:
            atoms.append([frozenset(token["characters"])])
        else:
            atoms.append([frozenset([token[0]])] if token["literal"] else [])
    needs = [[need for atom in atoms for need in atom] for atoms in branches]
    if len(needs) == 1:
        return needs[0]
    if not all(needs):
        return []
    return [frozenset().union(*(max(branch, key=_rarity) for branch in needs))]
