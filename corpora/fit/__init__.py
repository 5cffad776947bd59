"""Fits the weights of boundary, sycophancy and brush-off: ``python -m corpora.fit``."""
