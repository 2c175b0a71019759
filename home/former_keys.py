"""Finds a renamed sensor or resident by the key that it had."""

from __future__ import annotations

from collections.abc import Mapping

from .config import Resident, Sensor


def current_keys(section: Mapping[str, Resident] | Mapping[str, Sensor]) -> dict[str, str]:
    """Each present and former key, and the present one that it stands for."""
    return {old: key for key, entry in section.items() for old in (*entry.formerly, key)}
