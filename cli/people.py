"""Logins on the command line, which is how a home gets its first manager, or gets one back."""

from __future__ import annotations

import socket
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from ..adapters.config_file import load_config
from ..home.config import Config
from ..home.errors import InputError
from ..home.people import Role
from ..home.phrases import count
from ..store.logins import LastManagerError, Logins
from ..web.pages.login import invitation_link
from .options import database_path
from .terminal import table


class People:
    def __init__(self, database: Path | None, config: Path | None) -> None:
        self._config = load_config(config) if config else Config()
        if self._config.web.ingress_from:
            raise InputError("here Home Assistant's users are the logins; an administrator can open People on the page")
        if database and not database.exists():
            raise InputError(f"there is no database at {database}")
        self._logins = Logins.beside(database_path(database, config))

    def listing(self) -> Iterator[str]:
        now = time.time()
        rows = [
            (
                login.name or f"(unnamed: {login.id})",
                login.role,
                "all" if login.homes is None else ", ".join(login.homes),
                count(len(login.sessions), "device"),
                "waiting" if login.is_invited(now) else "",
            )
            for login in self._logins.read().logins
        ]
        if rows:
            yield from table(("name", "role", "homes", "logged in on", "link"), rows)
        else:
            yield "Nobody has a login. To make the first: kettleon people invite NAME --role manage"

    def invite(self, name: str, role: Role, homes: list[str] | None, url: str | None) -> str:
        if not name.strip():
            raise InputError("give a name, so that others can see who answered an alert")
        address = self._address(url)
        return _handed_over(address, self._logins.invite(name, role, time.time(), homes or None))

    def new_link(self, name: str, url: str | None) -> str:
        return _handed_over(self._address(url), self._logins.new_link(name, time.time()))

    def change(self, name: str, role: Role, homes: list[str] | None, all_homes: bool, confirmed: bool) -> str:
        if homes and all_homes:
            raise InputError("give --home or --all-homes, not both")
        login = self._logins.read().login(name)
        seen = None if all_homes else homes or login.homes
        _unless_last_manager(lambda: self._logins.change(login.id, role, seen, confirmed))
        return f"{login.name} may now {role}."

    def withdraw(self, name: str, confirmed: bool) -> str:
        _unless_last_manager(lambda: self._logins.withdraw(name, confirmed))
        return "Withdrawn. That login and its link no longer work."

    def _address(self, url: str | None) -> str:
        web, page_url = self._config.web, self._config.notify.page_url
        if url and not url.startswith(("http://", "https://")):
            raise InputError("--url must start with https:// or http://")
        if given := url or (page_url.get_secret_value() if page_url else None):
            return f"{given.rstrip('/')}/"
        host = f"{socket.gethostname().partition('.')[0]}.local" if web.host in ("0.0.0.0", "::", "") else web.host
        return f"http://{f'[{host}]' if ':' in host else host}:{web.port}/"


def _handed_over(address: str, token: str) -> str:
    return f"This link works once, within a week, for whoever has it:\n{invitation_link(address, token)}"


def _unless_last_manager(change: Callable[[], None]) -> None:
    try:
        change()
    except LastManagerError as error:
        raise InputError(f"{error}; have another manager log in first, or add --yes") from None
