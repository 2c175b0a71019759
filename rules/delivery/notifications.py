"""Everything that is owed to someone because of an alert: the alert, who answered it, its end, and the events."""

from __future__ import annotations

import math
from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from typing import get_args

from ...home.alerts import LAPSED, Answer, Severity
from ...home.clock import DAY, HOUR, MINUTE, local
from ...home.config import Config
from ...home.messages import EVENT_BUS, Attempt, Step, StoredAlert
from ...home.settings import Caregiver
from .escalation import NextTry, Notification, next_try
from .wording import alert_message, answered_message, ending_message, event_message

REMEMBERED = 7 * DAY  # an alert that ended longer ago than this has no bearing on what is sent
ANSWER_LIFE = DAY  # word of an answer that could not go by then is dropped
RELAPSE = DAY  # a sensor's fault that was told of lately is told of again only if it lasts this long
EVENT_ROUNDS, EVENT_LIFE = 5, HOUR  # an automation must not go off long after the fact
URGENT_PAUSES = (10 * MINUTE, 20 * MINUTE, 40 * MINUTE, HOUR)  # between rounds of calls that nobody answers
NOTICE_PAUSES = (4 * HOUR, DAY, 3 * DAY, 7 * DAY)  # before each repeat of an unanswered notice
_GRAVEST_FIRST = get_args(Severity)

History = Mapping[str, Sequence[Attempt]]  # by notification


def caregivers(config: Config) -> dict[str, Caregiver]:
    """With none named, alerts at least show in Home Assistant's own notifications."""
    if config.notify.caregivers or not config.home_assistant:
        return config.notify.caregivers
    return {"Home Assistant": Caregiver.model_validate({"channels": ["notify.persistent_notification"]})}


def route_to(people: Mapping[str, Caregiver]) -> list[Step]:
    return [Step(name, channel) for name, person in people.items() for channel in person.addresses]


def notifications_for(
    config: Config, stored_alerts: Sequence[StoredAlert], mended: Container[int], history: History, now: float
) -> Iterator[Notification]:
    """A `mended` alert is open only in case its trouble comes back, so its words are not true at present."""
    people = caregivers(config)
    told_of: set[str] = set()  # topics
    for stored in stored_alerts:
        taken = [attempt for attempt in history.get(_alert_key(stored), ()) if attempt.error is None]
        reached = {attempt.step.caregiver for attempt in taken}
        called = {name: person for name, person in people.items() if name in reached}
        if stored.alert.kind == "check_in":
            pass  # it is for the resident; only automations hear of it
        elif stored.awaits_answer:
            if stored.id not in mended:
                notification = _call(config, stored, people, taken, relapse=stored.alert.topic in told_of, now=now)
                yield notification
                if stored.alert.severity == "notice":
                    yield from _repeats(notification, stored, taken)
        elif reached:
            yield from _endings(config, stored, called)
        elif not stored.answers and stored.alert.kind != "sensor_fault":
            # An alert that ended before anyone heard of it goes out once, as past news.
            message, route = alert_message(config, stored, now), _route(people, stored.alert.severity)
            yield Notification(
                f"missed:{stored.id}", stored.id, message, route, keeps_quiet=stored.alert.severity != "urgent"
            )
        yield from _answers(config, stored, called, now)
        if config.home_assistant and config.notify.home_assistant_event:
            yield from _events(config, stored, now)
        if reached or stored.answers:
            told_of.add(stored.alert.topic)


def first_due(
    config: Config, notifications: Iterable[Notification], history: History, now: float
) -> tuple[Notification, NextTry] | None:
    """What to send now, urgent alerts before all else."""
    hours = config.notify.quiet_hours
    quiet = hours is not None and hours.hold(local(now, config.zone).time())
    for notification in sorted(notifications, key=lambda notification: not notification.message.urgent):
        turn = next_try(notification, history.get(notification.key, ()))
        if turn and turn.time <= now and not (quiet and notification.keeps_quiet):
            return notification, turn
    return None


def _call(
    config: Config,
    stored: StoredAlert,
    people: Mapping[str, Caregiver],
    taken: Sequence[Attempt],
    relapse: bool,
    now: float,
) -> Notification:
    """An open alert's way from one caregiver to the next."""
    alert, settings = stored.alert, config.notify
    route = _route(people, alert.severity)
    message = alert_message(config, stored, now)
    notification = Notification(
        _alert_key(stored), stored.id, message, route, keeps_quiet=not _is_pressing(stored), most_rounds=math.inf
    )
    if snooze := stored.snooze:
        # A reminder was asked for, so it comes at its time: in the quiet hours too, and though nobody receives `info`.
        notification = notification._replace(
            route=route or _route(people, "notice"),
            since=snooze.time,
            not_before=max(snooze.until or 0, snooze.time + 1),
            keeps_quiet=notification.keeps_quiet and any(attempt.time > snooze.time for attempt in taken),
        )
    elif alert.kind == "sensor_fault" and relapse and not taken:
        notification = notification._replace(not_before=alert.time + RELAPSE)
    if alert.severity == "urgent":
        return notification._replace(answer_timeout=settings.escalate_urgent_minutes * MINUTE, pauses=URGENT_PAUSES)
    if alert.severity == "notice":
        return notification._replace(answer_timeout=(settings.escalate_notice_hours or math.inf) * HOUR)
    return notification


def _repeats(notice: Notification, stored: StoredAlert, taken: Sequence[Attempt]) -> Iterator[Notification]:
    """A push can be lost with no error, so whoever was sent a notice is sent it again until someone answers."""
    sent_at = {attempt.step.caregiver: attempt.time for attempt in taken if attempt.time > notice.since}
    for name, time in sent_at.items():
        yield notice._replace(
            key=f"again:{stored.id}:{name}",
            route=[step for step in notice.route if step.caregiver == name],
            not_before=time + NOTICE_PAUSES[0],
            answer_timeout=0,
            pauses=NOTICE_PAUSES[1:],
        )


def _answers(
    config: Config, stored: StoredAlert, called: Mapping[str, Caregiver], now: float
) -> Iterator[Notification]:
    """Everyone who was called hears of the others' answers, so that all know who is dealing with it."""
    for name, person in called.items():
        others = [answer for answer in stored.news if not _is_own(answer, name, called)]
        if not others or now - others[-1].time > ANSWER_LIFE:
            continue
        if _ending_is_told(stored) and others[-1].time <= (stored.resolved_at or 0):
            continue  # that message holds the answers
        key, route = f"answered:{stored.id}:{len(others)}:{others[-1].time:.0f}:{name}", route_to({name: person})
        yield Notification(
            key, stored.id, answered_message(config, stored), route, keeps_quiet=not _is_pressing(stored)
        )


def _is_own(answer: Answer, caregiver: str, called: Collection[str]) -> bool:
    """An unnamed answer is taken to be from the only one who was called."""
    return answer.author.casefold() == caregiver.casefold() if answer.author else len(called) == 1


def _ending_is_told(stored: StoredAlert) -> bool:
    return stored.resolved_at is not None and _is_pressing(stored) and stored.resolution != LAPSED


def _endings(config: Config, stored: StoredAlert, called: Mapping[str, Caregiver]) -> Iterator[Notification]:
    if _ending_is_told(stored):
        for name, person in called.items():
            yield Notification(
                f"ended:{stored.id}:{name}", stored.id, ending_message(config, stored), route_to({name: person})
            )


def _is_pressing(stored: StoredAlert) -> bool:
    """Told at any hour, and so is its end. While Kettleon is blind, an emergency would go unseen."""
    return stored.alert.severity == "urgent" or stored.alert.kind in ("blind", "offline")


def _route(people: Mapping[str, Caregiver], severity: Severity) -> list[Step]:
    heard_by = _GRAVEST_FIRST[_GRAVEST_FIRST.index(severity) :]
    return route_to({name: person for name, person in people.items() if person.receives in heard_by})


def _alert_key(stored: StoredAlert) -> str:
    return f"alert:{stored.id}"


def _events(config: Config, stored: StoredAlert, now: float) -> Iterator[Notification]:
    changes = {"raised": stored.alert.time, "acknowledged": stored.acknowledged_at, "resolved": stored.resolved_at}
    for state, time in changes.items():
        if time is not None and now - time < EVENT_LIFE:
            key = f"{state}:{stored.id}"
            yield Notification(
                key, stored.id, event_message(config, stored, state), [EVENT_BUS], most_rounds=EVENT_ROUNDS
            )
