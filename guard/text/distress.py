"""Reads distress."""
