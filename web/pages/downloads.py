"""The report and the CSV files, as the commands of the same names write them."""

from __future__ import annotations

import re
from itertools import chain

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response, StreamingResponse

from ...store.export import export_csv
from ..endpoints import Day, parse
from ..rendering import link
from ..report import render_report
from .trends import TrendsQuery


class Export(BaseModel):
    view: str
    first: Day | None = None
    last: Day | None = None
    resident: str | None = None


def report(request: Request) -> Response:
    query = parse(TrendsQuery, request.query_params)
    back = link("trends", resident=query.resident, household=None if query.resident else 1, days=query.days)
    return HTMLResponse(render_report(request.app.state.store, query.days, query.resident, back))


def export(request: Request) -> Response:
    query = parse(Export, request.query_params)
    chunks = export_csv(request.app.state.store, query.view, query.first, query.last, query.resident)
    header = next(chunks)  # a database that cannot be read must fail before the reply begins
    name = "-".join(["kettleon", *re.findall(r"\w+", query.resident or "", re.ASCII), query.view])
    attachment = {"Content-Disposition": f'attachment; filename="{name}.csv"'}
    return StreamingResponse(chain([header], chunks), media_type="text/csv", headers=attachment)
