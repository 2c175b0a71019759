"""The address `settings`. It is only for those who manage, and a double tap acts once."""

from __future__ import annotations

import threading

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..access.users import require
from .handler import Sent, SettingsHandler
from .installation import Installation

DOUBLE_TAP = 30  # seconds in which the very same form gets the same reply, and is not acted on again
LARGEST_FORM, MOST_FIELDS = 4 * 2**20, 20_000  # for thousands of sensors on offer


class SettingsPages:
    def __init__(self, installation: Installation) -> None:
        self._installation = installation
        self._lock = threading.Lock()
        self._replies: dict[str, tuple[float, Response]] = {}

    @property
    def route(self) -> Route:
        return Route("/settings", self._endpoint, methods=["GET", "POST"], max_body_size=LARGEST_FORM)

    async def _endpoint(self, request: Request) -> Response:
        require(request, "manage")
        if request.method != "POST":
            return await run_in_threadpool(SettingsHandler(request, self._installation).show)
        return await run_in_threadpool(self._once, request, await request.form(max_files=0, max_fields=MOST_FIELDS))

    def _once(self, request: Request, sent: Sent) -> Response:
        """Each form bears a random `once`, so only a second tap on the same page is the same."""
        whole = repr((request.url.query, sent.multi_items()))
        with self._lock:
            now = request.app.state.wall_clock()
            self._replies = {key: kept for key, kept in self._replies.items() if kept[0] > now - DOUBLE_TAP}
            if whole in self._replies:
                return self._replies[whole][1]
            reply = SettingsHandler(request, self._installation).act(sent)
            if reply.status_code < 400 and sent.get("once"):
                self._replies[whole] = (request.app.state.wall_clock(), reply)
            return reply
