"""Under Home Assistant's ingress, its user is the login."""

from __future__ import annotations

import logging
import math
import threading
from collections.abc import Callable, Sequence

from starlette.datastructures import Headers

from ...home.clock import MINUTE
from ...home.errors import KettleonError
from ...home.people import LONGEST_NAME, HomeAssistantUser, User
from ...store.logins import Logins

log = logging.getLogger(__name__)

BELIEVED_FOR = MINUTE  # so one who stops being an administrator stops managing within this time
RETRY_AFTER = 5  # seconds

AskUsers = Callable[[], Sequence[HomeAssistantUser]]  # raises a KettleonError if Home Assistant does not say


class IngressUsers:
    def __init__(self, ask: AskUsers | None, logins: Logins, wall_clock: Callable[[], float]) -> None:
        self._ask, self._logins, self._wall_clock = ask, logins, wall_clock
        self._known: Sequence[HomeAssistantUser] = ()
        self._asked_at, self._asking = -math.inf, threading.Lock()
        self.problem: str | None = None  # why Home Assistant did not say who its users are

    def identify(self, headers: Headers) -> User | None:
        """The Supervisor sets these headers, drops any that the browser sent, and omits them for an unknown user."""
        user_id, register = headers.get("x-remote-user-id", ""), self._logins.read()
        sent = headers.get("x-remote-user-display-name") or headers.get("x-remote-user-name") or ""
        name = sent.encode("latin-1").decode(errors="replace")[:LONGEST_NAME] or None  # it sends UTF-8
        role = register.ingress_roles.get(user_id, register.ingress_default)
        if user_id and any(user.id == user_id and user.is_admin for user in self.everyone()):
            # On old word alone nobody manages, but an alert must not go unanswered for that.
            role = "manage" if role == "manage" or not self.problem else "answer"
        return role and User(name, role)

    def everyone(self) -> Sequence[HomeAssistantUser]:
        """As last heard."""
        with self._asking:
            age = self._wall_clock() - self._asked_at
            if self._ask and not 0 <= age < (RETRY_AFTER if self.problem else BELIEVED_FOR):
                try:
                    self._known, self.problem = self._ask(), None
                except KettleonError as error:
                    if not self.problem:
                        log.warning("Home Assistant did not say who its administrators are: %s", error)
                    self.problem = str(error)
                self._asked_at = self._wall_clock()
            return self._known
