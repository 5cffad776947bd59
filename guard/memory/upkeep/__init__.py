"""Upkeep: the weekly roll-up, the weekly letter, and the compressor."""

from guard.memory.upkeep.compressor import Compressor
from guard.memory.upkeep.letter import weekly_letter
from guard.memory.upkeep.report import Report
from guard.memory.upkeep.week import roll_up_week

__all__ = ["Compressor", "Report", "roll_up_week", "weekly_letter"]
