"""The people who use the page, and what each may do."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple, get_args

from .errors import InputError

Role = Literal["view", "answer", "manage"]  # each may do all that those before it may
ROLES: tuple[Role, ...] = get_args(Role)
LONGEST_NAME, LONGEST_NOTE = 60, 500


class User(NamedTuple):
    """Who is asking."""

    name: str | None  # None for someone who is let in unnamed: on loopback, or by the shared password
    role: Role
    homes: tuple[str, ...] | None = None  # those that an overview shows them; None is all
    login: str | None = None  # the id of their own login

    def may(self, role: Role) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)

    def sees(self, home: str) -> bool:
        return self.homes is None or home in self.homes


class Contact(NamedTuple):
    """What a caregiver needs to ring the home, or to send help there."""

    address: str | None = None
    phone: str | None = None

    @property
    def dialled(self) -> str:
        """In "+44 (0)20", the nought is only for callers who leave out the +44."""
        return re.sub(r"(?<=[0-9 ])\(0\)|[^+0-9]", "", self.phone or "")


class HomeAssistantUser(NamedTuple):
    id: str
    name: str
    is_admin: bool


def one_line(text: str | None, what: str, longest: int) -> str | None:
    """A name or a note as it is kept: on one line, with no control characters. None if nothing is left."""
    line = " ".join("".join(" " if _is_control(letter) else letter for letter in text or "").split())
    if len(line) > longest:
        raise InputError(f"{what} has {len(line)} characters, and may have {longest}")
    return line or None


def _is_control(letter: str) -> bool:
    return letter < " " or "\x7f" <= letter <= "\x9f" or "\ud800" <= letter <= "\udfff"
