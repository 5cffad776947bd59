"""Places the nodes of a graph: rings around each cluster's busiest node, clusters in rows."""

import cmath
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator

Points = dict[str, complex]

MARGIN = 100 + 50j
_RING = 205
_SPACING = 80  # The least room along a ring for each node.
_SQUASH = 0.68  # Labels are wide, so rings are too.
_ROW_WIDTH = 1100


def place(links: Iterable[tuple[str, str]]) -> tuple[Points, complex]:
    """Where each node lies, and the size of the whole. The same graph gives the same picture."""
    neighbours: dict[str, dict[str, None]] = defaultdict(dict)
    for one, other in links:
        neighbours[one][other] = neighbours[other][one] = None
    points: Points = {}
    corner = size = 0j
    for cluster in sorted(_clusters(neighbours), key=len, reverse=True):
        xs, ys = [p.real for p in cluster.values()], [p.imag for p in cluster.values()]
        low = complex(min(xs), min(ys)) - MARGIN
        extent = complex(max(xs), max(ys)) + MARGIN - low
        if corner.real and corner.real + extent.real > max(_ROW_WIDTH, size.real):
            corner = complex(0, size.imag)
        points |= {node: point - low + corner for node, point in cluster.items()}
        far = corner + extent
        size = complex(max(size.real, far.real), max(size.imag, far.imag))
        corner += extent.real
    return points, size


def _clusters(neighbours: dict[str, dict[str, None]]) -> Iterator[Points]:
    seen: set[str] = set()
    for centre in sorted(neighbours, key=lambda node: -len(neighbours[node])):
        if centre not in seen:
            seen.add(centre)
            children: dict[str, list[str]] = {}
            for node in (queue := [centre]):
                children[node] = [other for other in neighbours[node] if other not in seen]
                seen.update(children[node])
                queue += children[node]
            yield _rings(centre, children)


def _rings(centre: str, children: dict[str, list[str]]) -> Points:
    """Each node gets a wedge as wide as its share of the leaves. Parents come first in the dict."""
    leaves: dict[str, int] = {}
    for node in reversed(children):
        leaves[node] = sum(leaves[child] for child in children[node]) or 1
    turn = math.tau / leaves[centre]
    depth, start = {centre: 0}, {centre: _first_angle(leaves[centre])}
    for node, below in children.items():
        angle = start[node]
        for child in below:
            depth[child], start[child] = depth[node] + 1, angle
            angle += leaves[child] * turn
    radii = [0.0]
    for ring in range(1, max(depth.values()) + 1):
        narrowest = min(leaves[node] for node in depth if depth[node] == ring) * turn
        radii.append(max(radii[-1] + _RING, _SPACING / narrowest))
    points = {}
    for node, ring in depth.items():
        point = cmath.rect(radii[ring], start[node] + leaves[node] * turn / 2)
        points[node] = complex(point.real, point.imag * _SQUASH)
    return points


def _first_angle(leaves: int) -> float:
    """Two branches lie side by side, not one above the other."""
    return math.pi / 2 if leaves == 2 else math.pi
