"""Dates and times as people, loggers and spreadsheets write them. An ambiguous date is never guessed."""

from .column import Doubt, TimeColumn, parse_time
from .local_time import not_before
from .spelling import has_short_year, time_length

__all__ = ["Doubt", "TimeColumn", "has_short_year", "not_before", "parse_time", "time_length"]
