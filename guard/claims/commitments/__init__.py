"""Reads commitments."""
