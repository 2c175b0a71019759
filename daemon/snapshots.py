"""Turns the pipeline and its models into bytes and back.

People share databases, so loading builds only known data classes: a cache cannot name a function to run.
"""

from __future__ import annotations

import hashlib
import io
import pickle
import sys
import zlib
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from ..home.config import Home

_CORE_FOLDERS = ("home", "health", "recognition", "rules")  # none of them does any I/O
_CLASS_HOMES = (*(f"kettleon.{folder}." for folder in _CORE_FOLDERS), "kettleon.daemon.pipeline.")
_LIBRARY_CLASS_HOMES = ("sklearn.", "hmmlearn.", "numpy.random.", "numpy.dtypes.")
_ALLOWED = {
    "builtins": {"bool", "complex", "dict", "float", "frozenset", "int", "list", "range", "set", "slice"},
    "collections": {"Counter", "OrderedDict", "defaultdict", "deque"},
    "datetime": {"date", "datetime", "time", "timedelta", "timezone"},
    "numpy": {"dtype", "ndarray", "float32", "float64", "int32", "int64"},
    "numpy._core.multiarray": {"_reconstruct", "scalar"},
    "numpy._core.numeric": {"_frombuffer"},
    "numpy.random._pickle": {"__bit_generator_ctor", "__generator_ctor", "__randomstate_ctor"},
    "numpy.random.bit_generator": {"__pyx_unpickle_SeedSequence"},
    "scipy.sparse._csr": {"csr_array", "csr_matrix"},
    "zoneinfo": {"ZoneInfo"},
}


def pack(thing: object) -> bytes:
    buffer = io.BytesIO()
    _Packer(buffer, protocol=5).dump(thing)
    return zlib.compress(buffer.getbuffer(), level=1)


def unpack(content: bytes) -> Any:
    return _Unpacker(io.BytesIO(zlib.decompress(content))).load()


def fingerprint(home: Home) -> str:
    """Changes with anything that would make a snapshot mean something else: the home, the code or its libraries."""
    return hashlib.sha256(_code_digest() + home.model_dump_json().encode()).hexdigest()[:32]


class _Packer(pickle.Pickler):
    def reducer_override(self, obj: object) -> Any:
        # ZoneInfo would pickle itself by way of `getattr`, which must not be allowed.
        return (ZoneInfo, (obj.key,)) if isinstance(obj, ZoneInfo) else NotImplemented


class _Unpacker(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if name in _ALLOWED.get(module, ()):
            return super().find_class(module, name)
        homes = _CLASS_HOMES + _LIBRARY_CLASS_HOMES
        if f"{module}.".startswith(homes) and "." not in name:
            found = super().find_class(module, name)
            if isinstance(found, type) and f"{found.__module__}.".startswith(homes):
                return found
        raise pickle.UnpicklingError(f"{module}.{name} may not be part of a snapshot")


@cache
def _code_digest() -> bytes:
    digest = hashlib.sha256(repr([sys.version_info[:2], *map(version, ("numpy", "scikit-learn", "hmmlearn"))]).encode())
    root = Path(__file__).parent.parent
    files = [path for folder in _CORE_FOLDERS for path in sorted((root / folder).rglob("*.*")) if path.suffix != ".pyc"]
    for path in (*files, root / "daemon" / "pipeline.py"):
        digest.update(path.read_bytes())
    return digest.digest()
