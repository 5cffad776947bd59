"""Checks every reply in a set of transcripts: readers, the run, and reports."""
