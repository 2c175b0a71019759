"""Pickles the pipeline for the cache, and says which code and which home a pickle is good for."""

from __future__ import annotations

import copyreg
import hashlib
import io
import pickle
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import zstandard

from ..home.config import Home

_CORE_FOLDERS = ("home", "sensors", "occupancy", "recognition", "rules")
_WORDING = {
    "name": True,
    "residents": {"__all__": {"name"}},
    "rooms": {"__all__": {"name"}},
    "sensors": {"__all__": {"name", "position"}},
}


def pack(thing: object) -> bytes:
    """Leaves out the home's description, so that what is loaded speaks with the names of the day."""
    buffer = io.BytesIO()
    pickler = pickle.Pickler(buffer, protocol=5)
    pickler.dispatch_table = {**copyreg.dispatch_table, Home: lambda home: (_current_home, ())}
    pickler.dump(thing)
    return zstandard.ZstdCompressor(level=1, write_checksum=True).compress(buffer.getbuffer())


def unpack(content: bytes, home: Home | None = None) -> Any:
    """It can run code, so give it only what `store.cache` vouches for."""
    return _Unpacker(zstandard.decompress(content), home).load()


def fingerprint(home: Home) -> str:
    """Changes with anything that would make a checkpoint mean something else: the home, the code or its libraries."""
    return _digest(code_fingerprint() + home.model_dump_json(exclude=_WORDING))


def recognition_fingerprint(home: Home) -> str:
    """Changes with what a fit depends on in the home's description, and not from one release to the next."""
    return _digest(home.model_dump_json(exclude=_WORDING | {"alerts": True, "check_in": True}, exclude_defaults=True))


@cache
def code_fingerprint() -> str:
    digest = hashlib.sha256(repr([sys.version_info[:2], *map(version, ("numpy", "scikit-learn", "hmmlearn"))]).encode())
    root = Path(__file__).parent.parent
    files = [path for folder in _CORE_FOLDERS for path in sorted((root / folder).rglob("*.*")) if path.suffix != ".pyc"]
    for path in (*files, root / "daemon" / "pipeline.py"):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:32]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def _current_home() -> Home:
    """Stands for the home in a pickle, until `_Unpacker` replaces it."""
    raise NotImplementedError


class _Unpacker(pickle.Unpickler):
    def __init__(self, content: bytes, home: Home | None) -> None:
        super().__init__(io.BytesIO(content))
        self._home = home

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        return (lambda: self._home) if found is _current_home else found
