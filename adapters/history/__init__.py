"""Home Assistant's past, from a history CSV or a recorder database."""

from .history import History, read_history

__all__ = ["History", "read_history"]
