"""What makes each resident's days their own, and how that changes."""

from __future__ import annotations

from dataclasses import dataclass, replace

from .scenario import Scenario


@dataclass(frozen=True)
class ResidentHabits:
    """Times are hours of the day. The fields from `wake_time` on are those that a Change can move."""

    restlessness: float  # some people sit very still
    outings: float  # a day
    desk_share: float  # of free time
    naps: float  # the chance of one, each day
    showers: float
    on_the_sofa: float  # the chance of sitting there, and not in a chair with no sensor
    wake_time: float
    bed_time: float
    night_bathroom: float
    medication_time: float = 0
    missed_medication: float = 0.02
    kitchen_use: float = 1
    time_out: float = 1
    movement: float = 1
    hobby: float = 0


def usual_habits(scenario: Scenario, resident: str) -> ResidentHabits:
    chance = scenario.chance("habits", resident)
    return ResidentHabits(
        restlessness=chance.lognormvariate(0, 0.35),
        outings=chance.uniform(0.4, 1.2),
        desk_share=chance.choice((0.02, 0.1, 0.3)),
        naps=chance.uniform(0, 0.5),
        showers=chance.uniform(0.4, 0.9),
        on_the_sofa=chance.uniform(0.3, 0.95),
        wake_time=chance.uniform(6.2, 8.2),
        bed_time=chance.uniform(21.8, 23.4),
        night_bathroom=chance.uniform(0.4, 1.6),
    )


def habits_on(day: int, usual: ResidentHabits, scenario: Scenario, resident: str) -> ResidentHabits:
    habits = usual
    for change in scenario.changes:
        if change.resident in (None, resident) and change.day <= day < change.day + change.days:
            reached = min((day - change.day + 1) / max(change.over_days, 1), 1)
            value = getattr(habits, change.habit) + change.by * reached
            habits = replace(habits, **{change.habit: value if change.habit == "medication_time" else max(value, 0)})
    return habits
