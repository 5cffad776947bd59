"""Reads clauses into claims and aligns them with sources."""
