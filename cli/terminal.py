"""Plain text for a terminal."""

from __future__ import annotations

from datetime import tzinfo

from ..home.clock import local
from ..home.plain_text import printable, table

__all__ = ["printable", "table", "when"]


def when(moment: float, zone: tzinfo) -> str:
    return f"{local(moment, zone):%Y-%m-%d %H:%M}"
