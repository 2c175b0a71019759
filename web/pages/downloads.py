"""The report and the CSV files, as the commands of the same names write them."""

from __future__ import annotations

from itertools import chain

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response, StreamingResponse

from ...store.export import Exportable, export_csv
from ..report import render_report
from ..visit import Day, parse
from .trends import Query


class Export(BaseModel):
    view: Exportable
    first: Day | None = None
    last: Day | None = None


def report(request: Request) -> Response:
    query = parse(Query, request.query_params)
    return HTMLResponse(render_report(request.app.state.store, query.days, query.resident))


def export(request: Request) -> Response:
    query = parse(Export, request.query_params)
    chunks = export_csv(request.app.state.store, query.view, query.first, query.last)
    header = next(chunks)  # a database that cannot be read must fail before the reply begins
    attachment = {"Content-Disposition": f'attachment; filename="kettleon-{query.view}.csv"'}
    return StreamingResponse(chain([header], chunks), media_type="text/csv", headers=attachment)
