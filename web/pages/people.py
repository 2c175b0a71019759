"""People: who may use the page, and for what.

It needs no home. An overview sets `app.state.homes`, a callable that gives its homes' names by their ids.
"""

from __future__ import annotations

import secrets
from collections.abc import Mapping
from typing import Any, Literal
from urllib.parse import urljoin, urlsplit

from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from ...home.errors import InputError
from ...home.people import LONGEST_NAME, Role, one_line
from ...store.logins import LastManagerError, digest
from ..access.guard import is_loopback
from ..access.users import Users, require
from ..endpoints import Notice, page, parse
from ..rendering import link, render
from .login import invitation_link

ROLE_WORDS: dict[Role, str] = {"view": "View", "answer": "View and answer", "manage": "View, answer and manage"}
MOST_FIELDS = 2000  # an overview has a tick box for each home


class PeopleForm(BaseModel):
    do: Literal["invite", "link", "role", "withdraw", "ingress"]
    login: str | None = None  # under ingress, Home Assistant's id for the user; with none, everyone else
    name: str = ""
    role: Role | None = None
    nonce: str = ""
    confirmed: bool = False


def show(request: Request) -> Response:
    return _page(request)


async def change(request: Request) -> Response:
    require(request, "manage")
    return await run_in_threadpool(_change, request, await request.form(max_files=0, max_fields=MOST_FIELDS))


ROUTES = (Route("/people", show), Route("/people", change, methods=["POST"]))


def _change(request: Request, values: FormData) -> Response:
    form, homes = parse(PeopleForm, values), [str(home) for home in values.getlist("home")]
    try:
        onward = _apply(request, form, homes if values.get("homes") == "some" else None)
    except LastManagerError as error:
        return _page(request, 409, warning=f"{error}.", sent=values.multi_items())
    except InputError as error:
        return _page(request, 400, problem=f"{error}.", typed=form, typed_homes=homes)
    user = request.app.state.users.identify(request)
    return RedirectResponse(onward if user and user.may("manage") else "./", 303)


def _apply(request: Request, form: PeopleForm, homes: list[str] | None) -> str:
    """Returns the address to go on to."""
    users: Users = request.app.state.users
    logins, now, key = users.logins, request.app.state.wall_clock(), form.login or ""
    # Only the browser knows the scheme and the prefix that a proxy gives the page.
    made = {
        "link": form.nonce or secrets.token_urlsafe(),
        "at": urljoin(request.headers.get("referer", str(request.url)), "."),
    }
    if bool(users.ingress) != (form.do == "ingress"):
        raise InputError("the way of logging in has changed since this page was opened")
    match form.do:
        case "invite" if form.role:
            name = one_line(form.name, "the name", LONGEST_NAME)
            if name is None:
                raise InputError("give a name, so that others can see who answered an alert")
            logins.invite(name, form.role, now, homes, _token(request, made, name))
            return link("people", **made, login=logins.read().login(name).id)
        case "link":
            logins.new_link(key, now, _token(request, made, logins.read().login(key).name))
            return link("people", **made, login=key)
        case "role" if form.role:
            logins.change(key, form.role, homes, form.confirmed)
        case "withdraw":
            if any(login.id == key for login in logins.read().logins):  # a second tap finds it gone
                logins.withdraw(key, form.confirmed)
            return link("people", done="withdrawn")
        case "ingress":
            logins.set_ingress_role(form.login, form.role)
        case _:
            raise InputError("choose what they may do")
    return link("people", done="allowed")


def _token(request: Request, made: Mapping[str, str], name: str | None) -> str:
    """From the manager's own session, so that a second tap or a reload shows the same link, though none is stored."""
    return digest(repr((request.app.state.users.token(request), made.get("link"), made.get("at"), name)))[:40]


def _page(request: Request, status: int = 200, **outcome: Any) -> Response:
    user, state = require(request, "manage"), request.app.state
    users: Users = state.users
    homes = state.homes() if hasattr(state, "homes") else None
    context = {
        "register": users.logins.read(),
        "ingress_users": users.ingress.everyone() if users.ingress else None,
        "has_password": users.password is not None,
        "is_open": users.is_open,
        "homes": homes,
        "editing": request.query_params.get("edit"),
        "roles": ROLE_WORDS,
        "now": state.wall_clock(),
        "nonce": secrets.token_urlsafe(12),
        **_invitation(request),
        **dict.fromkeys(("warning", "problem", "typed")),
        **outcome,
    }
    if homes is not None:
        notice = parse(Notice, request.query_params)
        return HTMLResponse(render("people.html", user=user, notice=notice, **context), status)
    response = page("people.html", lambda _: context, "manage")(request)
    response.status_code = status
    return response


def _invitation(request: Request) -> dict[str, Any]:
    """The link that was just made, for as long as it works."""
    register, query = request.app.state.users.logins.read(), request.query_params
    login = next((login for login in register.logins if login.id == query.get("login")), None)
    here = query.get("at", "")
    token = _token(request, query, login and login.name)
    if not login or not register.invited_by(token, request.app.state.wall_clock()):
        return {"invited": login, "address": None}
    return {
        "invited": login,
        "address": invitation_link(here, token),
        "is_local": is_loopback(urlsplit(here).hostname or ""),
    }
