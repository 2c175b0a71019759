"""The one judgement of whether all is well, for the command, the page and Home Assistant's entity.

It says "fine" only when it has looked and found nothing: never when the pipeline is behind, blind or partly failing,
nor while a caregiver's word has turned part of the watch off.
"""

from __future__ import annotations

from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, Row, column, or_, select, table

from ..home.alerts import EXCUSABLE, HAZARD_KINDS, MODES
from ..home.clock import DAY, MINUTE
from ..home.gap_reasons import PAUSED
from . import views
from .absences import ABSENCE_EFFECT, current_absences
from .answers import closing_answers, mode_ends
from .learned import read_losses
from .moments import Moment
from .outbox import failing_channels
from .progress import read_progress
from .service import read_service

STALE = 5 * MINUTE  # results older than this say nothing of the present

Verdict = Literal["recording", "stopped", "urgent", "paused", "blind", "failing", "attention", "reduced", "fine"]

MODE_NAMES = {"away": "Away mode", "visitors": "Visitor mode"}
MODE_EFFECTS = {
    "away": "Stillness, the bathroom, outings, missed rules and changed habits raise no alert.",
    "visitors": "Going out at night, a door left open and changed habits raise no alert.",
}

_gaps = table("gaps", column("started_at", Moment), column("ended_at", Moment), column("reason"))


class Reduction(NamedTuple):
    """Something that a caregiver has turned off."""

    cause: str
    effect: str
    until: float | None  # None if no end is set


class Status(NamedTuple):
    verdict: Verdict  # the first that holds, in the order above; a recording is one on which no service has run
    headline: str
    problems: list[str]  # sentences on what is wrong with Kettleon itself
    reductions: list[Reduction]
    clock: float | None  # the results reach up to here
    residents: list[Row[Any]]  # of the `residents` view
    alerts: list[Row[Any]]  # of the `alerts` view: the open ones that are urgent, then the notices that still hold
    faults: list[Row[Any]]  # of the `sensors` view: those that are out of reach, or known to be faulty
    gaps: list[Row[Any]]  # started_at, ended_at and reason of those that last

    @property
    def is_current(self) -> bool:
        """Whether what is believed of the residents describes the present."""
        return self.verdict not in ("recording", "stopped") and not self.gaps

    @property
    def last_known(self) -> float | None:
        """The end of the time that could be seen."""
        return self.clock and min([self.clock, *(gap.started_at for gap in self.gaps)])


def read_status(connection: Connection, now: float) -> Status:
    progress, service = read_progress(connection), read_service(connection)
    at = now if service else progress.clock or now
    sensors, gaps = _described_sensors(connection), _lasting_gaps(connection, at)
    holding = (a for a in _open_alerts(connection) if a.severity != "info" and not _is_mended(a, sensors, gaps))
    status = Status(
        verdict="recording",
        headline="This is a recording: no service has run on this database.",
        problems=[
            *read_losses(connection),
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
        reductions=_reductions(connection, sensors, at),
        clock=progress.clock,
        residents=list(connection.execute(select(views.residents))),
        alerts=sorted(holding, key=lambda alert: (alert.severity != "urgent", alert.id)),
        faults=[sensor for sensor in sensors if _is_faulty(sensor)],
        gaps=gaps,
    )
    if service is None:
        return status
    verdict, headline = _judge(status, now)
    return status._replace(verdict=verdict, headline=headline)


def mended_alerts(connection: Connection, now: float) -> set[int]:
    """Those about a sensor, or sight, that is back. They stay open a while, so that a relapse is no new message."""
    sensors, gaps = _described_sensors(connection), _lasting_gaps(connection, now)
    return {alert.id for alert in _open_alerts(connection) if _is_mended(alert, sensors, gaps)}


def _open_alerts(connection: Connection) -> list[Row[Any]]:
    return list(connection.execute(select(views.alerts).where(views.alerts.c.resolved_at.is_(None))))


def _described_sensors(connection: Connection) -> list[Row[Any]]:
    return list(connection.execute(select(views.sensors).where(views.sensors.c.kind.is_not(None))))


def _lasting_gaps(connection: Connection, at: float) -> list[Row[Any]]:
    lasting = select(_gaps).where(or_(_gaps.c.ended_at.is_(None), _gaps.c.ended_at > at))
    return [gap for gap in connection.execute(lasting) if gap.started_at <= at]


def _is_faulty(sensor: Row[Any]) -> bool:
    """Sound sensors are often doubted for a while, so a doubt alone does not count."""
    return sensor.state in ("unavailable", sensor.fault)


def _is_mended(alert: Row[Any], sensors: list[Row[Any]], gaps: list[Row[Any]]) -> bool:
    if alert.kind == "sensor_fault":
        return {sensor.state for sensor in sensors if sensor.sensor in alert.evidence} == {"working"}
    return (
        alert.kind == "blind"
        and not gaps
        and all(s.state != "unavailable" for s in sensors if s.sensor in alert.evidence)
    )


def _reductions(connection: Connection, sensors: list[Row[Any]], now: float) -> list[Reduction]:
    ends = {mode: mode_ends(connection, mode, now) for mode in MODES}
    found = [Reduction(f"{MODE_NAMES[mode]} is on", MODE_EFFECTS[mode], end) for mode, end in ends.items() if end]
    names = {row.resident: row.name for row in connection.execute(select(views.residents))}
    for absence in current_absences(connection, now):
        found.append(Reduction(f"{names[absence.resident]} is marked as away", ABSENCE_EFFECT, absence.end))
    last_report = max((sensor.last_seen or 0 for sensor in sensors if sensor.kind not in HAZARD_KINDS), default=0)
    closings = closing_answers(connection)
    for alert in connection.execute(select(views.alerts).where(views.alerts.c.id.in_(closings))):
        answer = closings[alert.id]
        is_silence = alert.severity == "urgent" and alert.kind not in ("alarm", "automation", "temperature", "left_on")
        is_excusable = alert.kind in EXCUSABLE and alert.kind != "drift"  # which is still told if it goes further
        if is_excusable and answer.kind == "expected" and (answer.until or 0) > now:
            found.append(Reduction("An alert is excused", f"This is not raised again: “{alert.message}”", answer.until))
        elif is_silence and alert.resolved_at is not None and last_report < answer.time:
            effect = "No sensor has reported since, and however long that lasts, the alert is not raised again."
            found.append(Reduction("An urgent alert was closed", effect, None))
    return found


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
        return "paused", "Kettleon is paused: it watches nobody, and records and passes on only alarms."
    if status.gaps:
        return "blind", f"Kettleon cannot see the home ({status.gaps[0].reason})."
    if status.problems:
        return "failing", "Part of Kettleon is not working, so it may miss something."
    if status.alerts:
        return "attention", status.alerts[-1].message
    if status.faults:
        count = len(status.faults)
        return "attention", "A sensor is not working." if count == 1 else f"{count} sensors are not working."
    if status.reductions:
        return "reduced", f"{status.reductions[0].cause}, so Kettleon is watching less."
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
