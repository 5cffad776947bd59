"""Numbers, quantities, durations, clock times and dates, however they are spelt."""

from guard.text.values.comparison import Outcome, agreement, comparable, compare
from guard.text.values.days import resolve
from guard.text.values.scanning import find, read
from guard.text.values.value import Day, Value

__all__ = [
    "Day",
    "Outcome",
    "Value",
    "agreement",
    "comparable",
    "compare",
    "find",
    "read",
    "resolve",
]
