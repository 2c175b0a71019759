"""Works out who is asking, and refuses a role that is too low."""

from __future__ import annotations

from collections.abc import Callable

from starlette.requests import Request
from starlette.responses import Response

from ...home.clock import DAY
from ...home.errors import KettleonError
from ...home.people import Role, User
from ...home.settings import WebSettings
from ...store.logins import Logins, digest
from .ingress import AskUsers, IngressUsers
from .shared_password import SharedPassword

COOKIE_LIFE = 400 * DAY  # the longest that browsers allow; each visit starts it again
UNNAMED = User(None, "answer")

_COOKIE = "kettleon_session_"
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")


class ForbiddenError(KettleonError):
    """Whoever is asking may not do this."""


def require(request: Request, role: Role) -> User:
    user: User | None = request.state.user
    if user and user.may(role):
        return user
    ingress: IngressUsers | None = request.app.state.users.ingress
    if ingress and ingress.problem:
        raise ForbiddenError("Home Assistant did not say whether you are an administrator; try again in a moment")
    if not ingress and not (user and user.login):
        raise ForbiddenError("this needs a login of your own; ask whoever set Kettleon up for an invitation link")
    deed = "change settings or logins" if role == "manage" else "answer alerts or change anything"
    raise ForbiddenError(f"your login may not {deed}; someone who manages Kettleon can allow it, under People")


class Users:
    def __init__(
        self,
        settings: WebSettings,
        logins: Logins,
        wall_clock: Callable[[], float],
        ask_users: AskUsers | None,
        is_open: bool,
    ) -> None:
        """If it `is_open`, only this computer can reach the page, and may view and answer with no login."""
        self.logins, self._wall_clock = logins, wall_clock
        self.ingress = IngressUsers(ask_users, logins, wall_clock) if settings.ingress_from else None
        self.password = SharedPassword(settings.password_file, logins) if settings.password_file else None
        self.is_open = is_open and not self.password

    def identify(self, request: Request) -> User | None:
        if self.ingress:
            return self.ingress.identify(request.headers)
        if token := self.token(request):
            if login := self.logins.read().logged_in_by(token):
                return login.user
            if self.password and self.password.is_logged_in(token, self._wall_clock()):
                return UNNAMED
        return UNNAMED if self.is_open and not any(name in request.headers for name in _PROXY_HEADERS) else None

    def token(self, request: Request) -> str:
        has_one = any(name.startswith(_COOKIE) for name in request.cookies)
        return request.cookies.get(self._cookie, "") if has_one else ""

    def set_cookie(self, response: Response, token: str) -> None:
        """With no path, the browser keeps it to whatever prefix the page is under."""
        register = self.logins.read()
        login = register.logged_in_by(token)
        if session := (login.sessions if login else register.password_sessions).get(digest(token)):
            secure = session.over_https
            response.set_cookie(self._cookie, token, COOKIE_LIFE, path=None, secure=secure, httponly=True)

    @property
    def _cookie(self) -> str:
        """Browsers share cookies between ports, so each home on one computer needs a name of its own."""
        return _COOKIE + self.logins.read().id
