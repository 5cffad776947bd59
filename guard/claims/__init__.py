"""Reads what text says about people, and holds it against what is known of them."""

from guard.claims.disclosures import Statement, is_supported, self_statements
from guard.claims.relations import Relation, relate, topics

__all__ = ["Relation", "Statement", "is_supported", "relate", "self_statements", "topics"]
