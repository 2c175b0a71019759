"""The one judgement of whether all is well, for the command, the page and Home Assistant's entity.

It says "fine" only when it has looked and found nothing: never when the pipeline is behind, blind or partly failing.
"""

from __future__ import annotations

from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, Row, column, or_, select, table

from ..home.clock import DAY, MINUTE
from ..home.gap_reasons import PAUSED
from . import views
from .moments import Moment
from .outbox import failing_channels
from .progress import read_progress
from .service import read_service

STALE = 5 * MINUTE  # results older than this say nothing of the present

Verdict = Literal["recording", "stopped", "urgent", "paused", "blind", "failing", "attention", "fine"]

_gaps = table("gaps", column("started_at", Moment), column("ended_at", Moment), column("reason"))


class Status(NamedTuple):
    verdict: Verdict  # the first that holds, in the order above; a recording is one on which no service has run
    headline: str
    problems: list[str]  # sentences on what is wrong with Kettleon itself
    clock: float | None  # the results reach up to here
    residents: list[Row[Any]]  # of the `residents` view
    alerts: list[Row[Any]]  # of the `alerts` view: the open ones that are urgent, then the notices
    faults: list[Row[Any]]  # of the `sensors` view
    gaps: list[Row[Any]]  # started_at, ended_at and reason of those that last

    @property
    def is_current(self) -> bool:
        """Whether what is believed of the residents describes the present."""
        return self.verdict not in ("recording", "stopped") and not self.gaps


def read_status(connection: Connection, now: float) -> Status:
    progress, service = read_progress(connection), read_service(connection)
    at = now if service else progress.clock or now
    open_alerts = select(views.alerts).where(views.alerts.c.resolved_at.is_(None), views.alerts.c.severity != "info")
    faulty = select(views.sensors).where(views.sensors.c.fault.is_not(None), views.sensors.c.kind.is_not(None))
    lasting = select(_gaps).where(or_(_gaps.c.ended_at.is_(None), _gaps.c.ended_at > at))
    status = Status(
        verdict="recording",
        headline="This is a recording: no service has run on this database.",
        problems=[
            *(service.troubles.values() if service else ()),
            *(
                f"Part of Kettleon has failed in the last day: {part}. Its log says where."
                for part in progress.failures
            ),
            *(
                f"Messages to {attempt.step.caregiver} by {attempt.step.channel} are failing: {attempt.error}"
                for attempt in failing_channels(connection, at - DAY)
            ),
        ],
        clock=progress.clock,
        residents=list(connection.execute(select(views.residents))),
        alerts=sorted(connection.execute(open_alerts), key=lambda alert: (alert.severity != "urgent", alert.id)),
        faults=list(connection.execute(faulty)),
        gaps=[gap for gap in connection.execute(lasting) if gap.started_at <= at],
    )
    if service is None:
        return status
    verdict, headline = _judge(status, now)
    return status._replace(verdict=verdict, headline=headline)


def _judge(status: Status, now: float) -> tuple[Verdict, str]:
    if status.clock is None:
        return "stopped", "Kettleon has no results yet."
    if status.clock > now + STALE:
        return "stopped", "The clock is behind Kettleon's results, so nothing is known of the present."
    if status.clock < now - STALE:
        return "stopped", f"Kettleon is not watching: its last results are {_age(now - status.clock)} old."
    if status.alerts and status.alerts[0].severity == "urgent":
        return "urgent", status.alerts[0].message
    if any(gap.reason == PAUSED for gap in status.gaps):
        return "paused", "Kettleon is paused: it records nothing and watches nobody."
    if status.gaps:
        return "blind", f"Kettleon cannot see the home ({status.gaps[0].reason})."
    if status.problems:
        return "failing", "Part of Kettleon is not working, so it may miss something."
    if status.alerts:
        return "attention", status.alerts[-1].message
    if status.faults:
        return "attention", "A sensor is not working."
    return "fine", "Nothing unusual."


def _age(seconds: float) -> str:
    minutes = int(seconds // MINUTE)
    return (
        f"{minutes} minutes"
        if minutes < 120
        else f"{minutes // 60} hours"
        if minutes < 2880
        else f"{minutes // 1440} days"
    )
