"""Names as Home Assistant writes them in ids."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable


def slugs(names: Iterable[str]) -> dict[str, str]:
    """A distinct word for each name, fit for an entity id or a config's key."""
    found: dict[str, str] = {}
    for number, name in enumerate(names, 1):
        plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
        slug = "_".join(re.findall(r"[a-z0-9]+", plain))[:64].rstrip("_") or f"n{number}"
        while slug in found.values():
            slug += f"_{number}"
        found[name] = slug
    return found
