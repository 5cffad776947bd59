"""Draws relations: as an SVG, and as an HTML page that needs no script and no other file."""

from guard.memory.picture.drawing import graph_page, graph_svg

__all__ = ["graph_page", "graph_svg"]
