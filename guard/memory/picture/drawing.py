"""Turns edges into shapes, and shapes into markup."""

import cmath
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple

import jinja2
from rich.cells import cell_len

from guard.memory.inference import Edge
from guard.memory.picture.layout import Points, place
from guard.memory.relation_types import STANDARD
from guard.text import printable, shorten

MAX_DRAWN = 200

_LABEL_CHARACTERS = 16
_CELL = 7.4  # The width of a Latin letter; a Chinese character takes two.
_HALF_HEIGHT = 15
_BOW = 44
_WORDS = {
    "en": {
        "title": "Relations",
        "summary": "Entities: {entities:,} · stored: {stored:,} · inferred, dashed: {inferred:,}",
        "cut": "The picture shows the first {drawn}; the table has them all.",
        "empty": "No relations yet.",
        "headings": ("Subject", "Relation", "Object", "Confidence", "Evidence"),
        "inferred": "inferred",
    },
    "zh": {
        "title": "关系图",
        "summary": "{entities:,} 个实体，{stored:,} 条已存关系，{inferred:,} 条推断（虚线）",
        "cut": "图中只画出前 {drawn} 条，完整内容见下表。",
        "empty": "还没有任何关系。",
        "headings": ("主体", "关系", "客体", "置信度", "依据"),
        "inferred": "推断",
    },
}


class _Node(NamedTuple):
    name: str
    label: str
    centre: complex
    half: complex
    """Half its width and height."""

    def rim(self, towards: complex) -> complex:
        """Where a line to a point leaves the node."""
        way = towards - self.centre
        reach = max(abs(way.real) / (self.half.real + 2), abs(way.imag) / (self.half.imag + 3))
        return self.centre + way / reach


class _Link(NamedTuple):
    edge: Edge
    label: str
    curve: tuple[complex, complex, complex]
    arrow: tuple[complex, ...]
    middle: complex
    slant: float


def graph_svg(edges: Sequence[Edge]) -> str:
    """The first 200 edges as an ``<svg>`` with no style or script, in the text's own colour."""
    drawn = edges[:MAX_DRAWN]
    points, size = place(edge.ends for edge in drawn)
    nodes = _nodes(drawn, points)
    template = _templates().get_template("graph.svg.jinja")
    return template.render(nodes=nodes.values(), links=list(_links(drawn, nodes)), size=size)


def graph_page(edges: Sequence[Edge], language: Literal["en", "zh"] = "en") -> str:
    """One HTML page with the picture and a table of all the edges."""
    stored = sum(edge.id is not None for edge in edges)
    counts = {
        "entities": len({end for edge in edges for end in edge.ends}),
        "stored": stored,
        "inferred": len(edges) - stored,
        "drawn": min(MAX_DRAWN, len(edges)),
    }
    template = _templates().get_template("page.html.jinja")
    return template.render(
        language=language, words=_WORDS[language], counts=counts, edges=edges, svg=graph_svg(edges)
    )


def _nodes(edges: Sequence[Edge], points: Points) -> dict[str, _Node]:
    nodes: dict[str, _Node] = {}
    for edge in edges:
        for key, name in zip(edge.ends, (edge.subject, edge.object), strict=True):
            label = shorten(name, _LABEL_CHARACTERS)
            half = complex(cell_len(label) * _CELL / 2 + 13, _HALF_HEIGHT)
            nodes.setdefault(key, _Node(name, label, points[key], half))
    return nodes


def _links(edges: Sequence[Edge], nodes: dict[str, _Node]) -> Iterator[_Link]:
    between: Counter[frozenset[str]] = Counter()
    for edge in edges:
        source, target = (nodes[end] for end in edge.ends)
        earlier = between[frozenset(edge.ends)]
        between[frozenset(edge.ends)] += 1
        if source is target:
            bend = source.centre - (80 + _BOW * earlier) * 1j
            start, end = source.rim(bend - 60), source.rim(bend + 60)
        else:
            # Links between the same two bow out to either side in turn.
            side = (-1) ** (earlier + (edge.ends[0] < edge.ends[1]))
            bow = _BOW * side * ((earlier + 1) // 2)
            along = target.centre - source.centre
            bend = source.centre + along / 2 + along / abs(along) * 1j * bow
            start, end = source.rim(bend), target.rim(bend)
        back = (bend - end) / abs(bend - end) * 9
        arrow = (end, end + back * (1 + 0.42j), end + back * (1 - 0.42j))
        yield _Link(
            edge=edge,
            label=shorten(edge.type.replace("_", " "), _LABEL_CHARACTERS + 2),
            curve=(start, bend, end),
            arrow=() if STANDARD.get(edge.type) == edge.type else arrow,
            middle=(start + end) / 4 + bend / 2,
            slant=(math.degrees(cmath.phase(end - start)) + 90) % 180 - 90,
        )


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters["xy"] = lambda point: f"{point.real:.1f} {point.imag:.1f}"
    templates.filters["printable"] = printable
    return templates
