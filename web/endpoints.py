"""Turns plain functions into endpoints: a `page` reads in one transaction, and an `action` writes in one."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, Field, ValidationError
from sqlalchemy import Connection
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from ..home.clock import DAY, EPOCH_DAY
from ..home.config import Home
from ..home.errors import InputError
from ..home.limits import FIRST_YEAR, LAST_YEAR
from ..home.people import Role, User
from ..store.corrections import read_spellings
from ..store.description import read_home
from ..store.progress import read_progress
from .access.users import require
from .headline import read_headline
from .rendering import render
from .wording import Formatter

MESSAGES = {
    "corrected": "Saved. Kettleon will learn from it.",
    "confirmed": "Confirmed. Kettleon will learn from it.",
    "once": "Saved, for this once.",
    "undone": "Undone.",
    "skipped": "Skipped.",
    "named": "Named. Kettleon will learn from it.",
    "outdated": "That alert had ended or been answered since you saw it, so nothing was changed.",
    "noted": "That alert had ended or been answered since you saw it, so only your note was saved.",
    "allowed": "Saved. It holds from now on.",
    "withdrawn": "Withdrawn. That login and its link no longer work.",
}

Number = Annotated[int, Field(ge=1, le=2**62)]  # of a correction

MOST_FIELDS = 20
READER = User(None, "view")  # of a report

_FIRST_DAY, _LAST_DAY = date(FIRST_YEAR, 1, 1), date(LAST_YEAR, 12, 31)
Day = Annotated[date, Field(ge=_FIRST_DAY, le=_LAST_DAY)]
Seconds = Annotated[float, Field(ge=(_FIRST_DAY - EPOCH_DAY).days * DAY, le=(_LAST_DAY - EPOCH_DAY).days * DAY)]

Fields = TypeVar("Fields", bound=BaseModel)


class Notice(BaseModel):
    """The word of thanks after a form. The address carries only its key, so no link can put words on the page."""

    done: str | None = None
    undo: Number | None = None

    @property
    def message(self) -> str | None:
        return MESSAGES.get(self.done or "")


@dataclass(frozen=True)
class RequestContext:
    connection: Connection
    home: Home
    now: float  # on the wall clock
    origin: float  # where the record starts
    clock: float  # where it ends, so far
    values: Mapping[str, Any]  # of the query or the form
    spellings: Mapping[str, str]
    user: User

    @classmethod
    def of(cls, connection: Connection, now: float, values: Mapping[str, Any], user: User = READER) -> RequestContext:
        progress = read_progress(connection)
        origin, clock = progress.origin or now, progress.clock or now
        return cls(connection, read_home(connection), now, origin, clock, values, read_spellings(connection), user)

    @property
    def say(self) -> Formatter:
        return Formatter(self.home, self.now, self.spellings)

    @property
    def first_day(self) -> date:
        return self.say.date_of(self.origin)

    @property
    def last_day(self) -> date:
        return max(self.first_day, self.say.date_of(self.clock - 1))

    def parse(self, fields: type[Fields]) -> Fields:
        return parse(fields, self.values)


def parse(fields: type[Fields], values: Mapping[str, Any]) -> Fields:
    try:
        return fields.model_validate({name: value for name, value in values.items() if value != ""})
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(f"'{problem['loc'][0]}' cannot be used: {problem['msg'].lower()}") from None


async def read_form(request: Request) -> Mapping[str, Any]:
    return await request.form(max_files=0, max_fields=MOST_FIELDS)


def page(
    template: str, read: Callable[[RequestContext], Mapping[str, Any]], role: Role = "view"
) -> Callable[[Request], Response]:
    def endpoint(request: Request) -> Response:
        state, user = request.app.state, require(request, role)
        with state.store.reading() as connection:
            ctx = RequestContext.of(connection, state.wall_clock(), request.query_params, user)
            context = {"headline": read_headline(connection, ctx.say), "notice": ctx.parse(Notice), **read(ctx)}
        here = {"ctx": ctx, "home": ctx.home, "say": ctx.say, "tab": template.removesuffix(".html"), "user": user}
        here["can_log_out"] = bool(user.login or (state.users.password and not state.users.ingress))
        return HTMLResponse(
            render(template, has_settings=state.has_settings, contact=state.contact(), **here, **context)
        )

    return endpoint


def action(write: Callable[[RequestContext], str], role: Role = "answer") -> Callable[[Request], Awaitable[Response]]:
    """`write` returns the address to go on to, so that reloading never repeats it."""

    async def endpoint(request: Request) -> Response:
        state, user, form = request.app.state, require(request, role), await read_form(request)

        def transaction() -> str:
            with state.store.writing() as connection:
                return write(RequestContext.of(connection, state.wall_clock(), form, user))

        return RedirectResponse(await run_in_threadpool(transaction), 303)

    return endpoint
