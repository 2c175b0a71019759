"""Everything that is owed to someone because of an alert: the alert, the word that it is over, and the events."""

from __future__ import annotations

import math
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import get_args

from ...home.alerts import LAPSED, Severity
from ...home.clock import DAY, HOUR, MINUTE, local
from ...home.config import Config
from ...home.delivery_settings import Caregiver
from ...home.messages import EVENT_BUS, Attempt, Case, Step
from .escalation import Letter, Turn, next_turn
from .wording import alert_message, ending_message, event_message

REMEMBERED = 7 * DAY  # an alert that ended longer ago than this has no bearing on what is sent
RELAPSE = DAY  # a sensor's fault that was told of lately is told of again only if it lasts this long
EVENT_ROUNDS, EVENT_LIFE = 5, HOUR  # an automation must not go off long after the fact
URGENT_PAUSES = (10 * MINUTE, 20 * MINUTE, 40 * MINUTE, HOUR)  # between rounds of calls that nobody answers
NOTICE_PAUSES = (4 * HOUR, DAY, 3 * DAY, 7 * DAY)  # before each repeat of an unanswered notice
_GRAVEST_FIRST = get_args(Severity)

History = Mapping[str, Sequence[Attempt]]  # by letter


def caregivers(config: Config) -> dict[str, Caregiver]:
    """With none named, alerts at least show in Home Assistant's own notifications."""
    if config.notify.caregivers or not config.home_assistant:
        return config.notify.caregivers
    return {"Home Assistant": Caregiver.model_validate({"channels": ["notify.persistent_notification"]})}


def route_to(people: Mapping[str, Caregiver]) -> list[Step]:
    return [Step(name, channel) for name, person in people.items() for channel in person.addresses]


def letters_for(
    config: Config, cases: Sequence[Case], mended: Container[int], history: History, now: float
) -> Iterator[Letter]:
    """A `mended` alert is open only in case its trouble comes back, so its words are not true at present."""
    people = caregivers(config)
    told_of: set[str] = set()  # topics
    for case in cases:
        taken = [attempt for attempt in history.get(_alert_key(case), ()) if attempt.error is None]
        reached = {attempt.step.caregiver for attempt in taken}
        if case.awaits_answer:
            if case.id not in mended:
                letter = _call(config, case, people, taken, relapse=case.alert.topic in told_of, now=now)
                yield letter
                if case.alert.severity == "notice":
                    yield from _repeats(letter, case, taken)
        elif reached:
            yield from _endings(config, case, {name: person for name, person in people.items() if name in reached})
        elif not case.answers and case.alert.kind != "sensor_fault":
            # An alert that ended before anyone heard of it goes out once, as past news.
            message, route = alert_message(config, case, now), _route(people, case.alert.severity)
            yield Letter(f"missed:{case.id}", case.id, message, route, keeps_quiet=case.alert.severity != "urgent")
        if config.home_assistant and config.notify.home_assistant_event:
            yield from _events(case, now)
        if reached or case.answers:
            told_of.add(case.alert.topic)


def first_due(config: Config, letters: Iterable[Letter], history: History, now: float) -> tuple[Letter, Turn] | None:
    """What to send now, urgent alerts before all else."""
    hours = config.notify.quiet_hours
    quiet = hours is not None and hours.hold(local(now, config.zone).time())
    for letter in sorted(letters, key=lambda letter: not letter.message.urgent):
        turn = next_turn(letter, history.get(letter.key, ()))
        if turn and turn.time <= now and not (quiet and letter.keeps_quiet):
            return letter, turn
    return None


def _call(
    config: Config, case: Case, people: Mapping[str, Caregiver], taken: Sequence[Attempt], relapse: bool, now: float
) -> Letter:
    """An open alert's way from one caregiver to the next."""
    alert, settings = case.alert, config.notify
    route = _route(people, alert.severity)
    message = alert_message(config, case, now)
    letter = Letter(_alert_key(case), case.id, message, route, keeps_quiet=not _is_pressing(case), most_rounds=math.inf)
    if snooze := case.snooze:
        # A reminder was asked for, so it comes at its time: in the quiet hours too, and though nobody receives `info`.
        letter = letter._replace(
            route=route or _route(people, "notice"),
            since=snooze.time,
            not_before=max(snooze.until or 0, snooze.time + 1),
            keeps_quiet=letter.keeps_quiet and any(attempt.time > snooze.time for attempt in taken),
        )
    elif alert.kind == "sensor_fault" and relapse and not taken:
        letter = letter._replace(not_before=alert.time + RELAPSE)
    if alert.severity == "urgent":
        return letter._replace(patience=settings.escalate_urgent_minutes * MINUTE, pauses=URGENT_PAUSES)
    if alert.severity == "notice":
        return letter._replace(patience=(settings.escalate_notice_hours or math.inf) * HOUR)
    return letter


def _repeats(notice: Letter, case: Case, taken: Sequence[Attempt]) -> Iterator[Letter]:
    """A push can be lost with no error, so whoever was sent a notice is sent it again until someone answers."""
    sent_at = {attempt.step.caregiver: attempt.time for attempt in taken if attempt.time > notice.since}
    for name, time in sent_at.items():
        yield notice._replace(
            key=f"again:{case.id}:{name}",
            route=[step for step in notice.route if step.caregiver == name],
            not_before=time + NOTICE_PAUSES[0],
            patience=0,
            pauses=NOTICE_PAUSES[1:],
        )


def _endings(config: Config, case: Case, called: Mapping[str, Caregiver]) -> Iterator[Letter]:
    if case.resolved_at is not None and _is_pressing(case) and case.resolution != LAPSED:
        for name, person in called.items():
            yield Letter(f"ended:{case.id}:{name}", case.id, ending_message(config, case), route_to({name: person}))


def _is_pressing(case: Case) -> bool:
    """Told at any hour, and so is its end. While Kettleon is blind, an emergency would go unseen."""
    return case.alert.severity == "urgent" or case.alert.kind == "blind"


def _route(people: Mapping[str, Caregiver], severity: Severity) -> list[Step]:
    heard_by = _GRAVEST_FIRST[_GRAVEST_FIRST.index(severity) :]
    return route_to({name: person for name, person in people.items() if person.receives in heard_by})


def _alert_key(case: Case) -> str:
    return f"alert:{case.id}"


def _events(case: Case, now: float) -> Iterator[Letter]:
    changes = {"raised": case.alert.time, "acknowledged": case.acknowledged_at, "resolved": case.resolved_at}
    for state, time in changes.items():
        if time is not None and now - time < EVENT_LIFE:
            key = f"{state}:{case.id}"
            yield Letter(key, case.id, event_message(case, state), [EVENT_BUS], most_rounds=EVENT_ROUNDS)
