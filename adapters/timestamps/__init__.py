"""Dates and times as people, loggers and spreadsheets write them. An ambiguous date is never guessed."""

from .column import Doubt, TimeColumn, parse_time
from .spelling import has_short_year

__all__ = ["Doubt", "TimeColumn", "has_short_year", "parse_time"]
