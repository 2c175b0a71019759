"""Everything that is owed to someone because of an alert: the alert, the word that it is over, and the events."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import get_args

from ...home.alerts import Severity
from ...home.clock import DAY, HOUR, MINUTE, local
from ...home.config import Config
from ...home.delivery_settings import Caregiver
from ...home.messages import EVENT_BUS, Attempt, Case, Step
from .escalation import Letter, Turn, next_turn
from .wording import alert_message, ending_message, event_message

REMEMBERED = 7 * DAY  # an alert that ended longer ago than this has no bearing on what is sent
RELAPSE = DAY  # a sensor's fault that was told of lately is told of again only if it lasts this long
EVENT_ROUNDS, EVENT_LIFE = 5, HOUR  # an automation must not go off long after the fact
_GRAVEST_FIRST = get_args(Severity)

History = Mapping[str, Sequence[Attempt]]  # by letter


def caregivers(config: Config) -> dict[str, Caregiver]:
    """With none named, alerts at least show in Home Assistant's own notifications."""
    if config.notify.caregivers or not config.home_assistant:
        return config.notify.caregivers
    return {"Home Assistant": Caregiver.model_validate({"channels": ["notify.persistent_notification"]})}


def route_to(people: Mapping[str, Caregiver]) -> list[Step]:
    return [Step(name, channel) for name, person in people.items() for channel in person.addresses]


def letters_for(config: Config, cases: Sequence[Case], history: History, now: float) -> Iterator[Letter]:
    people = caregivers(config)
    told_of: set[str] = set()  # topics
    for case in cases:
        reached = {attempt.step.caregiver for attempt in history.get(_alert_key(case), ()) if attempt.error is None}
        if case.acknowledged_at is None and not (reached and case.resolved_at is not None):
            yield from _alert(config, case, people, relapse=case.alert.topic in told_of and not reached, now=now)
        lapsed = case.alert.kind == "missed" and not case.resolution  # only the next day has come
        if case.alert.severity == "urgent" and case.resolved_at is not None and not lapsed:
            for name in filter(reached.__contains__, people):
                route = route_to({name: people[name]})
                yield Letter(f"ended:{case.id}:{name}", case.id, ending_message(config, case), route)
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


def _alert(config: Config, case: Case, people: Mapping[str, Caregiver], relapse: bool, now: float) -> Iterator[Letter]:
    alert, settings, ended = case.alert, config.notify, case.resolved_at is not None
    fault, urgent = alert.kind == "sensor_fault", alert.severity == "urgent"
    if ended and (fault or case.snooze):
        return
    heard_by = _GRAVEST_FIRST[_GRAVEST_FIRST.index(alert.severity) :]
    route = route_to({name: person for name, person in people.items() if person.receives in heard_by})
    # An alert that ended before anyone heard of it goes out once, as past news.
    key = f"missed:{case.id}" if ended else _alert_key(case)
    letter = Letter(key, case.id, alert_message(config, case, now), route, keeps_quiet=not urgent)
    if case.snooze:
        letter = letter._replace(since=case.snooze.time, not_before=max(case.snooze.until or 0, case.snooze.time + 1))
    elif fault and relapse:
        letter = letter._replace(not_before=alert.time + RELAPSE)
    if urgent and not ended:
        letter = letter._replace(patience=settings.escalate_urgent_minutes * MINUTE)
    elif alert.severity == "notice" and not ended and settings.escalate_notice_hours:
        letter = letter._replace(patience=settings.escalate_notice_hours * HOUR)
    yield letter


def _alert_key(case: Case) -> str:
    return f"alert:{case.id}"


def _events(case: Case, now: float) -> Iterator[Letter]:
    changes = {"raised": case.alert.time, "acknowledged": case.acknowledged_at, "resolved": case.resolved_at}
    for state, time in changes.items():
        if time is not None and now - time < EVENT_LIFE:
            key = f"{state}:{case.id}"
            yield Letter(key, case.id, event_message(case, state), [EVENT_BUS], most_rounds=EVENT_ROUNDS)
