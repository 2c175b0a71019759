"""Logins, their invitations and their sessions, in a small file that holds only hashes of the tokens.

It lies beside the database and is no part of it, so a shared or restored database neither leaks nor revives a login.
"""

from __future__ import annotations

import fcntl
import hashlib
import os
import secrets
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from ..home.clock import DAY
from ..home.errors import InputError, StoreError
from ..home.people import LONGEST_NAME, Role, User, one_line

INVITATION_LIFE = 7 * DAY
MOST_LOGINS = 500
MOST_SESSIONS = 100  # of one login, or of the shared password; the oldest goes first


class LastManagerError(InputError):
    """Nobody would be left who can manage, which has to be confirmed."""


class Invitation(BaseModel):
    digest: str
    ends: float
    is_used: bool = False


class Session(BaseModel):
    began: float
    over_https: bool
    password: str | None = None  # the digest of the shared password's hash, if that opened it


class Login(BaseModel):
    id: str = Field(default_factory=lambda: secrets.token_hex(8))
    name: str | None  # None until whoever is invited gives it
    role: Role
    homes: tuple[str, ...] | None = None
    invitation: Invitation | None = None
    sessions: dict[str, Session] = {}  # by the digest of their token

    @property
    def user(self) -> User:
        return User(self.name, self.role, self.homes, self.id)

    def is_invited(self, now: float) -> bool:
        return self.invitation is not None and not self.invitation.is_used and now < self.invitation.ends


class Register(BaseModel):
    """All that the file holds."""

    format: Literal[1] = 1
    id: str = Field(default_factory=lambda: secrets.token_hex(4))
    logins: list[Login] = []
    password_sessions: dict[str, Session] = {}
    ingress_roles: dict[str, Role | None] = {}  # by Home Assistant's id for the user; None shuts them out
    ingress_default: Role | None = "view"  # which is little more than Home Assistant itself shows every user

    def login(self, key: str) -> Login:
        """By its id, or its name in any letter case."""
        if found := next((login for login in self.logins if login.id == key), None) or self.named(key):
            return found
        raise InputError("there is no such login; it may have been withdrawn")

    def named(self, name: str) -> Login | None:
        return next((login for login in self.logins if login.name and login.name.casefold() == name.casefold()), None)

    def invited_by(self, token: str, now: float) -> Login | None:
        wanted = digest(token)
        invited = (login for login in self.logins if login.is_invited(now))
        return next((login for login in invited if login.invitation and login.invitation.digest == wanted), None)

    def logged_in_by(self, token: str) -> Login | None:
        wanted = digest(token)
        return next((login for login in self.logins if wanted in login.sessions), None)

    @property
    def managers(self) -> list[Login]:
        """Those who can get in and change the logins. An invitation may never be taken up, so it does not count."""
        return [login for login in self.logins if login.role == "manage" and login.sessions]


class Logins:
    """Threads and processes may share the file. A change holds from the next request on."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._parsed = (b"", Register())

    @classmethod
    def beside(cls, database: Path) -> Logins:
        """The database need not exist yet, but its folder must."""
        return cls(Path(f"{database.resolve()}.logins"))

    def read(self) -> Register:
        """Not to be changed: it is shared."""
        try:
            text, (known, register) = self.path.read_bytes(), self._parsed
            if text != known or not text:
                register = Register.model_validate_json(text)
                self._parsed = (text, register)
        except FileNotFoundError:
            return Register()
        except OSError as error:
            raise StoreError(f"cannot read the logins in {self.path}: {error.strerror}") from error
        except ValidationError:
            raise StoreError(f"{self.path} is damaged; delete it, and invite everyone again") from None
        return register

    def invite(
        self, name: str | None, role: Role, now: float, homes: Collection[str] | None = None, token: str | None = None
    ) -> str:
        """Makes a login, and returns the token of its link. With no name, the link asks for one.

        It replaces a login of that name that no browser is using.
        """
        name, token = one_line(name, "the name", LONGEST_NAME), token or secrets.token_urlsafe()
        with self._changing() as register:
            if earlier := register.named(name) if name else next((x for x in register.logins if not x.name), None):
                if earlier.sessions:
                    raise InputError(f"{earlier.name} has a login already; make a new link for it, or use another name")
                register.logins.remove(earlier)
            if len(register.logins) >= MOST_LOGINS:
                raise InputError(f"there are {MOST_LOGINS} logins already; withdraw one first")
            invitation = Invitation(digest=digest(token), ends=now + INVITATION_LIFE)
            limit = _limit(role, homes)
            login = Login(name=name, role=role, homes=limit, invitation=invitation)
            register.logins.append(login.model_copy(update={"id": earlier.id}) if earlier else login)
        return token

    def new_link(self, key: str, now: float, token: str | None = None) -> str:
        """For a further device. It ends the login's earlier link, and none of its sessions."""
        token = token or secrets.token_urlsafe()
        with self._changing() as register:
            login = register.login(key)
            if login.invitation is None or login.invitation.digest != digest(token):
                login.invitation = Invitation(digest=digest(token), ends=now + INVITATION_LIFE)
        return token

    def accept(self, token: str, nonce: str, session: Session, name: str | None = None) -> str | None:
        """Uses up an invitation, and returns its session's token; None if it is not valid.

        The same `nonce` gets the same session again, since a double tap drops the first reply and its cookie.
        """
        session_token = digest(f"{token} {nonce}")
        if self.read().logged_in_by(session_token):
            return session_token
        if not self.read().invited_by(token, session.began):  # strangers must not be able to make it write
            return None
        with self._changing() as register:
            if login := register.invited_by(token, session.began):
                login = login if login.name else _give_name(register, login, name)
                login.invitation = Invitation(digest=digest(token), ends=session.began, is_used=True)
                _add_session(login.sessions, session_token, session)
            return session_token if register.logged_in_by(session_token) else None

    def open_password_session(self, session: Session) -> str:
        token = secrets.token_urlsafe()
        with self._changing() as register:
            _add_session(register.password_sessions, token, session)
        return token

    def log_out(self, token: str) -> None:
        with self._changing() as register:
            for sessions in (register.password_sessions, *(login.sessions for login in register.logins)):
                sessions.pop(digest(token), None)

    def change(self, key: str, role: Role, homes: Collection[str] | None, confirmed: bool = False) -> None:
        with self._changing() as register, _keeping_a_manager(register, confirmed):
            login = register.login(key)
            login.role, login.homes = role, _limit(role, homes)

    def withdraw(self, key: str, confirmed: bool = False) -> None:
        """Ends its sessions and its link at once."""
        with self._changing() as register, _keeping_a_manager(register, confirmed):
            register.logins.remove(register.login(key))

    def set_ingress_role(self, user_id: str | None, role: Role | None) -> None:
        """With no id, for every user of Home Assistant who has no role of their own."""
        with self._changing() as register:
            if user_id is None:
                register.ingress_default = role
            else:
                register.ingress_roles[user_id] = role

    @contextmanager
    def _changing(self) -> Iterator[Register]:
        """All or nothing, under a lock on the folder, since the file itself is replaced."""
        try:
            folder = os.open(self.path.parent, os.O_RDONLY)
            try:
                fcntl.flock(folder, fcntl.LOCK_EX)
                register = self.read().model_copy(deep=True)
                yield register
                self._write(register)
                os.fsync(folder)  # or a power cut could bring a withdrawn login back
            finally:
                os.close(folder)
        except OSError as error:
            raise StoreError(f"cannot write the logins to {self.path}: {error.strerror}") from error

    def _write(self, register: Register) -> None:
        draft = self.path.with_name(f"{self.path.name}.partial")
        draft.unlink(missing_ok=True)
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            if os.geteuid() == 0:  # after `sudo kettleon people`, the service must still be able to read it
                owner = (self.path if self.path.exists() else self.path.parent).stat()
                os.fchown(file.fileno(), owner.st_uid, owner.st_gid)
            file.write(register.model_dump_json(indent=1).encode())
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self.path)


def digest(token: str) -> str:
    """Tokens are random and long, so a quick hash with no salt is enough."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _limit(role: Role, homes: Collection[str] | None) -> tuple[str, ...] | None:
    if homes is not None and role == "manage":
        raise InputError("whoever manages can change any login, and so must be given every home")
    if homes is not None and not homes:
        raise InputError("choose at least one home")
    return None if homes is None else tuple(homes)


def _add_session(sessions: dict[str, Session], token: str, session: Session) -> None:
    sessions[digest(token)] = session
    for oldest in list(sessions)[:-MOST_SESSIONS]:
        del sessions[oldest]


def _give_name(register: Register, login: Login, written: str | None) -> Login:
    """A manager who takes a second unnamed link, as after a restart of the set-up, keeps their login."""
    name = one_line(written, "the name", LONGEST_NAME)
    if name is None:
        raise InputError("give your name, so that others can see who answered an alert")
    namesake = register.named(name)
    if namesake is None:
        login.name = name
        return login
    if {namesake.role, login.role} != {"manage"}:
        raise InputError(f"someone else is called {namesake.name} here; add a surname or an initial")
    register.logins.remove(login)
    return namesake


@contextmanager
def _keeping_a_manager(register: Register, confirmed: bool) -> Iterator[None]:
    before = register.managers
    yield
    if before and not register.managers and not confirmed:
        raise LastManagerError(f"{before[0].name} is the last who can manage")
