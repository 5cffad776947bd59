"""Reads files as people save them: in any usual encoding, compressed or not."""

from guard.files.decoding import UNDECODABLE, open_text, read_text
from guard.files.jsonstream import JsonRecord, json_records

__all__ = ["UNDECODABLE", "JsonRecord", "json_records", "open_text", "read_text"]
