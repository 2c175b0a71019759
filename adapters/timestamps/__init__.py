"""Dates and times as people, loggers and spreadsheets write them. An ambiguous date is never guessed."""

from .column import TimeColumn, TimeProblem, parse_time
from .formats import has_short_year, time_length
from .local_time import not_before

__all__ = ["TimeColumn", "TimeProblem", "has_short_year", "not_before", "parse_time", "time_length"]
