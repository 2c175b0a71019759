"""The one password of `web.password_file`: its sessions, and how often it may be guessed."""

from __future__ import annotations

import threading
from collections import deque
from pathlib import Path

from ...home.clock import DAY, MINUTE
from ...home.errors import ConfigError
from ...store.logins import Logins, Session, digest
from .passwords import PasswordHash

SESSION_LENGTH = 30 * DAY
GUESS_WINDOW = 15 * MINUTE
GUESSES_AN_ADDRESS = 5
GUESSES_IN_ALL = 30  # addresses are cheap, above all with IPv6


class TooManyGuessesError(Exception):
    """Not even the right password is accepted until the window has passed."""


class SharedPassword:
    def __init__(self, password_file: Path, logins: Logins) -> None:
        self._password_file, self._logins = password_file, logins
        self._wrong: deque[tuple[float, str]] = deque(maxlen=GUESSES_IN_ALL)
        self._one_at_a_time = threading.Lock()  # or guesses sent together would all pass the limit

    def log_in(self, password: str, address: str, now: float, over_https: bool = False) -> str | None:
        """The new session's token, or None for a wrong password."""
        with self._one_at_a_time:
            guessers = [guesser for time, guesser in self._wrong if time > now - GUESS_WINDOW]
            if len(guessers) >= GUESSES_IN_ALL or guessers.count(address) >= GUESSES_AN_ADDRESS:
                raise TooManyGuessesError
            expected = self._read()
            if not expected.matches(password):
                self._wrong.append((now, address))
                return None
        session = Session(began=now, over_https=over_https, password=digest(expected.line()))
        return self._logins.open_password_session(session)

    def is_logged_in(self, token: str, now: float) -> bool:
        """A new password ends every session at once, with no restart."""
        session = self._logins.read().password_sessions.get(digest(token))
        if session is None or now >= session.began + SESSION_LENGTH:
            return False
        return session.password == digest(self._read().line())

    def _read(self) -> PasswordHash:
        try:
            return PasswordHash.read(self._password_file)
        except ConfigError as error:  # its words are for whoever has a terminal
            raise ConfigError("the password's file cannot be read; tell whoever installed Kettleon") from error
