"""The templates. Everything that they are given is escaped, so names and labels stay text."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..home.activities import CATEGORIES
from ..home.measures import format_value
from ..home.messages import SNOOZE
from ..home.phrases import capital, count, short_duration
from . import wording
from .charts.trend import day_label, reading

STATIC = Path(__file__).parent / "static"


def link(page: str, /, **query: object) -> str:
    """Every address is relative and one level deep, so the page works under any path prefix."""
    given = {name: value for name, value in query.items() if value is not None}
    return f"{page}?{urlencode(given)}" if given else page


def render(template: str, **context: Any) -> str:
    return _environment().get_template(template).render(context)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader([Path(__file__).parent / "templates", STATIC]),  # the report takes in the styles
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    filters = ("activity", "long_date", "percent", "place", "short_date", "sureness")
    environment.filters.update({name: getattr(wording, name) for name in filters})
    environment.globals.update({"link": link, "format_value": format_value, "categories": CATEGORIES, "snooze": SNOOZE})
    environment.filters.update(
        {"count": count, "duration": short_duration, "sentence": capital, "reading": reading, "day_label": day_label}
    )
    return environment
