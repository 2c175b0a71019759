"""A resident's day: the night, then things that have their time, with free time between them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from random import Random
from typing import NamedTuple

from ...home.activities import Category, Label
from ...home.clock import HOUR, MINUTE
from .habits import habits_on
from .resident import SimulatedResident
from .scenario import Commute, Scenario

_TOO_LATE = 2.5 * HOUR  # what could not be done by then is let go
_DINNER_MINUTES = 35
_LEAVING_HOUR, _RETURN_HOUR = 10, 16  # of an absence

Plan = list[tuple[float, Callable[[], None]]]  # hours of the day, and what to do then


class SharedDay(NamedTuple):
    """What the household does together."""

    lunch: float | None  # None if all see to their own
    dinner: float
    cook: str
    by_the_tv: bool
    outing: tuple[float, float] | None  # hour and hours


def shared_day(scenario: Scenario, day: int) -> SharedDay:
    usual, chance = scenario.chance("household"), scenario.chance("household", day)
    dinner, usual_cook = usual.uniform(17.7, 19.2), usual.choice(scenario.keys)
    away = {a.resident for a in scenario.absences if a.day <= day < a.day + a.days}
    cooks = [key for key in scenario.keys if key not in away] or [usual_cook]
    return SharedDay(
        lunch=chance.gauss(12.8, 0.35) if chance.random() < 0.6 else None,
        dinner=chance.gauss(dinner, 0.3),
        cook=usual_cook if usual_cook in cooks and chance.random() < 0.7 else chance.choice(cooks),
        by_the_tv=chance.random() < 0.25,
        outing=(chance.uniform(13.8, 15), chance.uniform(1, 2.5)) if chance.random() < 0.25 else None,
    )


def live_day(resident: SimulatedResident, scenario: Scenario, day: int, shared: SharedDay) -> None:
    """From the bedtime before `day` to its own."""
    chance = resident.chance = scenario.chance(resident.key, day)
    habits = resident.habits = habits_on(day, resident.usual, scenario, resident.key)
    resident.liveliness = habits.restlessness * habits.movement * chance.lognormvariate(0, 0.12)
    noon = scenario.time(day, 12)
    weekend = (scenario.start.weekday() + day) % 7 >= 5
    wake = habits.wake_time + 0.4 * weekend + chance.gauss(0, 0.35)
    bed = habits.bed_time + 0.2 * weekend + chance.gauss(0, 0.4)
    commute = _commute(scenario, resident.key, day)
    if commute and weekend:
        wake, bed = wake + commute.lie_in, bed + commute.lie_in / 2
    elif commute:
        wake = min(wake, commute.leaves - chance.gauss(1.4, 0.1))

    if resident.now < noon + (wake - 12) * HOUR:
        _night(resident, noon + (wake - 12) * HOUR)
    plan = _morning(resident, wake) + _meals(resident, shared) + _daytime(resident, shared, wake, bed, noon)
    plan += [(bed - 0.3, resident.wash), (bed - 0.29, resident.dress)]
    if commute and not weekend:
        leaves, returns = chance.gauss(commute.leaves, 0.1), chance.gauss(commute.returns, 0.3)
        plan = [item for item in plan if not leaves - 0.2 < item[0] < returns]
        plan.append((leaves, partial(resident.go_out, scenario.time(day, returns))))
    for absence in scenario.absences:
        if absence.day == day and absence.resident in (None, resident.key):
            plan = [item for item in plan if not _LEAVING_HOUR - 1.5 < item[0] < _RETURN_HOUR or item[0] < wake + 1]
            plan.append((_LEAVING_HOUR, partial(resident.go_out, scenario.time(day + absence.days, _RETURN_HOUR))))
    for hour, action in sorted(plan, key=lambda item: item[0]):
        due = noon + (hour - 12) * HOUR
        _free_time(resident, due, evening=hour > shared.dinner)
        if resident.now < due + _TOO_LATE:
            action()


def _commute(scenario: Scenario, resident: str, day: int) -> Commute | None:
    if any(a.resident in (None, resident) and a.day <= day <= a.day + a.days for a in scenario.absences):
        return None
    return next((commute for commute in scenario.commutes if commute.resident == resident), None)


def _night(resident: SimulatedResident, wake: float) -> None:
    trips = _count(resident.chance, resident.habits.night_bathroom)
    for trip in sorted(resident.chance.uniform(resident.now + HOUR, wake - HOUR / 2) for _ in range(trips)):
        resident.sleep(min(trip, wake))
        resident.toilet()
    resident.sleep(wake)


def _morning(resident: SimulatedResident, wake: float) -> Plan:
    chance, habits = resident.chance, resident.habits
    pills = habits.medication_time + chance.gauss(0, 0.15)
    return [
        (wake, resident.toilet),
        (wake + 0.01, partial(resident.wash, shower=chance.random() < habits.showers)),
        (wake + 0.02, resident.dress),
        *_snack(resident, wake + 0.4, cooking=6, eating=14),
        (wake + 0.9 + pills, resident.take_medication),
        (20.5 + pills, resident.take_medication),
    ]


def _meals(resident: SimulatedResident, shared: SharedDay) -> Plan:
    chance, appetite = resident.chance, resident.habits.kitchen_use
    plan = _snack(resident, shared.lunch or chance.gauss(12.8, 0.6), cooking=12, eating=20)
    for _ in range(_count(chance, 2 * appetite)):
        plan.append((chance.uniform(10, 21), partial(resident.cook, 3, hot=False)))  # a cup of tea
    if chance.random() < appetite:
        if resident.key == shared.cook:
            plan.append((shared.dinner - _DINNER_MINUTES / 60, partial(resident.cook, _DINNER_MINUTES, hot=True)))
        plan.append((shared.dinner, partial(resident.eat, 28, shared.by_the_tv)))
        if chance.random() < 0.6:
            plan.append((shared.dinner + 0.01, resident.clear_up))
    return plan


def _snack(resident: SimulatedResident, hour: float, cooking: float, eating: float) -> Plan:
    if resident.chance.random() > 0.96 * resident.habits.kitchen_use:
        return []
    hot = resident.chance.random() < 0.35
    return [(hour, partial(resident.cook, cooking, hot)), (hour + 0.01, partial(resident.eat, eating))]


def _daytime(resident: SimulatedResident, shared: SharedDay, wake: float, bed: float, noon: float) -> Plan:
    chance, habits = resident.chance, resident.habits
    outings = [shared.outing] if shared.outing and chance.random() < habits.time_out else []
    for _ in range(_count(chance, habits.outings * min(habits.time_out, 1))):
        hour = chance.choice((max(wake + 2, chance.gauss(10, 0.6)), chance.gauss(15, 0.7)))
        outings.append((hour, min(resident.about(1.5, 0.5), 5) * max(habits.time_out, 1)))
    plan: Plan = [(hour, partial(resident.go_out, noon + (hour + hours - 12) * HOUR)) for hour, hours in outings]
    hour = wake
    while (hour := hour + resident.about(3, 0.3)) < bed - 0.7:
        plan.append((hour, partial(_toilet_break, resident)))
    if chance.random() < habits.naps:
        plan.append((chance.gauss(14.2, 0.5), resident.nap))
    if chance.random() < habits.hobby:
        plan.append((chance.gauss(16.3, 0.2), resident.hobby))
    return plan


def _toilet_break(resident: SimulatedResident) -> None:
    """Whoever was reading or working goes back to it."""
    start, before = resident.now, resident.stays[-1].activity if resident.stays else Category.OTHER
    resident.toilet()
    if before in (Category.RELAXING, Category.WORKING):
        resident.concurrent.append(Label(resident.key, before, start, resident.now))
        (resident.work if before == Category.WORKING else resident.relax)(resident.about(10 * MINUTE))


def _free_time(resident: SimulatedResident, until: float, evening: bool) -> None:
    chance, habits = resident.chance, resident.habits
    while (left := until - resident.now) > 3 * MINUTE:
        choice = chance.random()
        if choice < (0.08 if evening else 0.25) * habits.movement:
            resident.potter(min(resident.about(12 * MINUTE, 0.6), left))
        elif choice > 1 - habits.desk_share * (0.3 if evening else 1):
            resident.work(min(resident.about(50 * MINUTE, 0.5), left))
        else:
            resident.relax(min(resident.about(45 * MINUTE, 0.6), left), tv=chance.random() < (0.8 if evening else 0.35))


def _count(chance: Random, mean: float) -> int:
    """A count that varies less than Poisson's would, as habits do."""
    return max(int(mean + chance.random() + chance.gauss(0, 0.45 * min(mean, 1))), 0)
