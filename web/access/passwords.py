"""The page's password, kept only as a salted scrypt hash."""

from __future__ import annotations

import hashlib
import hmac
import re
import secrets
import unicodedata
from pathlib import Path
from typing import NamedTuple

from ...home.errors import ConfigError, InputError

SHORTEST, LONGEST = 10, 256

# 16 MiB and five passes: as strong as OWASP's first choice, in memory that a Raspberry Pi can spare.
_COST = {"n": 2**14, "r": 8, "p": 5}
_LINE = re.compile(rb"scrypt\$([0-9a-f]{32})\$([0-9a-f]{128})\s*")


class PasswordHash(NamedTuple):
    salt: bytes
    digest: bytes

    @classmethod
    def of(cls, password: str) -> PasswordHash:
        if not SHORTEST <= len(password) <= LONGEST:
            raise InputError(f"the password needs {SHORTEST} to {LONGEST} characters; a few words make a good one")
        salt = secrets.token_bytes(16)
        return cls(salt, _scrypt(password, salt))

    @classmethod
    def read(cls, path: Path) -> PasswordHash:
        advice = "`kettleon password` writes it"
        try:
            found = _LINE.fullmatch(path.read_bytes())
        except OSError as error:
            raise ConfigError(f"cannot read {path}: {error.strerror}", at_terminal=advice) from error
        if not found:
            raise ConfigError(f"{path} holds no password hash", at_terminal=advice)
        return cls(*(bytes.fromhex(part.decode()) for part in found.groups()))

    def line(self) -> str:
        return f"scrypt${self.salt.hex()}${self.digest.hex()}\n"

    def matches(self, password: str) -> bool:
        return hmac.compare_digest(_scrypt(password, self.salt), self.digest)


def _scrypt(password: str, salt: bytes) -> bytes:
    # A phone and a laptop may compose the same accented letter differently.
    return hashlib.scrypt(unicodedata.normalize("NFKC", password).encode(), salt=salt, **_COST)
