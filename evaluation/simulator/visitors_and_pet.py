"""Those who set off sensors without living here as residents: visitors, the cat and a robot vacuum."""

from __future__ import annotations

from collections.abc import Iterator

from ...home.activities import Category
from ...home.clock import MINUTE, local
from ...home.config import Home
from .actor import ASLEEP, BUSY, FIDGETING, STILL, Actor, Use
from .floor_plan import OUTSIDE, PLANS
from .scenario import Scenario, Vacuum, Visit

_WAKING_HOURS = range(8, 23)


def visitors(scenario: Scenario, home: Home, day: int) -> Iterator[Actor]:
    """Each who arrives on `day`, with the whole of their stay lived."""
    for number, visit in enumerate(scenario.visits):
        if day == visit.day or (visit.every_days and day > visit.day and (day - visit.day) % visit.every_days == 0):
            for person in range(visit.people):
                chance = scenario.chance("visit", number, person, day)
                visitor = Actor(PLANS[scenario.plan], scenario.time(day, visit.hour), OUTSIDE, chance)
                _pay_visit(visitor, visit, home, scenario.time(day, visit.hour + visit.hours))
                yield visitor


def _pay_visit(visitor: Actor, visit: Visit, home: Home, until: float) -> None:
    chance = visitor.chance
    while (left := until - visitor.now) > 0:
        choice = chance.random()
        if visit.cleaning:
            room, minutes, movements, things = chance.choice(list(home.rooms)), 10, 2 * BUSY, ()
        elif visit.hours > 12 and local(visitor.now, home.zone).hour not in _WAKING_HOURS:
            room, minutes, movements, things = "living", 60, ASLEEP, ("sofa",)
        elif choice < 0.12:
            room, minutes, movements, things = "bathroom", 3, BUSY, ()
        elif choice < 0.35:
            room, minutes, movements, things = "kitchen", 10, BUSY, ()
        else:
            room, minutes, movements, things = "living", 30, FIDGETING, ("sofa",) * (choice < 0.7)
        visitor.stay(room, Category.OTHER, min(visitor.about(minutes * MINUTE), left), movements, *things)
        if room in ("bathroom", "kitchen"):
            visitor.touch("toilet" if room == "bathroom" else "fridge_door", 20)
    visitor.walk(OUTSIDE, Category.OTHER)


def cat_day(cat: Actor, scenario: Scenario, home: Home, day: int) -> None:
    """It dozes, and prowls by night as by day. It is heavy enough for the sofa's sensor now and then."""
    chance = cat.chance = scenario.chance("cat", day)
    until = scenario.time(day + 1)
    if any(a.resident is None and a.day <= day <= a.day + a.days for a in scenario.absences):
        cat.now = until
    while cat.now < until:
        for _ in range(chance.randint(1, 5)):
            cat.stay(chance.choice(list(home.rooms)), Category.OTHER, cat.about(MINUTE, 0.8), BUSY)
        on_the_sofa = ["sofa"] * (cat.room == "living" and chance.random() < 0.3)
        cat.stay(cat.room, Category.OTHER, cat.about(70 * MINUTE, 0.6), STILL, *on_the_sofa)


def vacuum_run(vacuum: Vacuum, scenario: Scenario, home: Home, day: int) -> Actor:
    """From its dock round the ground floor and back, whoever is at home. Now and then a room is shut to it."""
    plan, chance = PLANS[scenario.plan], scenario.chance("vacuum", day)
    start = scenario.time(day, vacuum.hour) + chance.gauss(0, 4 * MINUTE)
    robot = Actor(plan, start, "living", chance, opens_doors=False)
    rooms = [room for room in home.rooms if "landing" not in (room, plan.next_to(room))]
    for room in chance.sample(rooms, len(rooms)):
        if chance.random() < 0.85:
            robot.stay(room, Category.OTHER, robot.about(vacuum.minutes * MINUTE / len(rooms)), BUSY)
    robot.walk("living", Category.OTHER)
    robot.uses.append(Use(start, robot.now, "vacuum"))
    return robot
