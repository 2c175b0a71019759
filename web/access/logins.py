"""Who has logged in, and how often the password may be guessed. Kept in memory: a restart logs everyone out."""

from __future__ import annotations

import secrets
import threading
from collections import deque
from pathlib import Path

from ...home.clock import DAY, MINUTE
from .passwords import PasswordHash

COOKIE = "kettleon_session"
SESSION_LENGTH = 30 * DAY
MOST_SESSIONS = 100
GUESS_WINDOW = 15 * MINUTE
GUESSES_AN_ADDRESS = 5
GUESSES_IN_ALL = 30  # addresses are cheap, above all with IPv6


class TooManyGuessesError(Exception):
    """Not even the right password is accepted until the window has passed."""


class Logins:
    def __init__(self, password_file: Path) -> None:
        self._password_file = password_file
        self._sessions: dict[str, tuple[float, PasswordHash]] = {}  # when each ends, and which password opened it
        self._wrong: deque[tuple[float, str]] = deque(maxlen=GUESSES_IN_ALL)
        self._one_at_a_time = threading.Lock()  # or guesses sent together would all pass the limit

    def log_in(self, password: str, address: str, now: float) -> str | None:
        """The new session's token, or None for a wrong password."""
        with self._one_at_a_time:
            guessers = [guesser for time, guesser in self._wrong if time > now - GUESS_WINDOW]
            if len(guessers) >= GUESSES_IN_ALL or guessers.count(address) >= GUESSES_AN_ADDRESS:
                raise TooManyGuessesError
            expected = PasswordHash.read(self._password_file)
            if not expected.matches(password):
                self._wrong.append((now, address))
                return None
            token = secrets.token_urlsafe()
            kept = list(self._sessions.items())[1 - MOST_SESSIONS :]
            self._sessions = dict([*kept, (token, (now + SESSION_LENGTH, expected))])
            return token

    def is_logged_in(self, token: str, now: float) -> bool:
        """A new password ends every session at once, with no restart."""
        ends, opened_by = self._sessions.get(token, (0.0, None))
        return now < ends and opened_by == PasswordHash.read(self._password_file)

    def log_out(self, token: str) -> None:
        with self._one_at_a_time:
            self._sessions.pop(token, None)
