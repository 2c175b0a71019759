"""Home Assistant's past, from a history CSV or a recorder database."""

from .history import ImportedHistory, read_history

__all__ = ["ImportedHistory", "read_history"]
