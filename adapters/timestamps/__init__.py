"""Dates and times as people, loggers and spreadsheets write them. An ambiguous date is never guessed."""

from .column import Doubt, TimeColumn, parse_time

__all__ = ["Doubt", "TimeColumn", "parse_time"]
