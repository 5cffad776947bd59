"""Reads what text says about people, and holds it against what is known of them."""

from guard.claims.alignment import Ruling
from guard.claims.archive import Archive
from guard.claims.claim import Claim
from guard.claims.disclosures import Statement, is_supported, self_statements
from guard.claims.examination import Knowledge, find_claims
from guard.claims.prompts import assents, echoes
from guard.claims.relations import Relation, about_user, relate, topics
from guard.claims.sources import Person, Source, SourceKind

__all__ = [
    "Archive",
    "Claim",
    "Knowledge",
    "Person",
    "Relation",
    "Ruling",
    "Source",
    "SourceKind",
    "Statement",
    "about_user",
    "assents",
    "echoes",
    "find_claims",
    "is_supported",
    "relate",
    "self_statements",
    "topics",
]
