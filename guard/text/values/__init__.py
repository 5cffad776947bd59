"""Reads numbers, durations and dates."""
