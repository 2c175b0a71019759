"""The numbers on which drift rests, and where each came from.

`BASE` and `SLOPE` were fitted on every other TIHM home. The numbers for patterns were chosen on all 28, with synthetic
changes, and the limits for naming on simulated couples. All the rest were set by judgement while looking at the same
homes, but for those of the seasons, which no recording was long enough to try.
"""

from __future__ import annotations

import math
from datetime import timedelta
from typing import Literal, NamedTuple

from ...home.alerts import Direction, MeasureName
from ...home.clock import DAY, HOUR, MINUTE, TICK


class Criteria(NamedTuple):
    """What counts as a change in a measure, and how much of the budget of false alerts it may spend."""

    scale: Literal["linear", "root", "log"]  # the one on which the measure's spread is even and roughly normal
    least_spread: float  # on that scale: a habit like clockwork is not held to the minute
    least_change: float  # worth a caregiver's attention: in the measure's unit, or for "log" as a share
    up: float  # weights in the budget; a change that carers ask about gets more
    down: float
    days: int = 4  # on which a change must show: more than a weekend
    wander: float = 0.25  # spreads: how far the level strays from week to week where nothing is wrong
    coverage: float = 0.85  # the least that it can do with: a count needs its sensors, a time only some of them
    follows: tuple[MeasureName, ...] = ()  # a change that has just been told of in one of these accounts for it

    def score(self, value: float) -> float:
        match self.scale:
            case "root":
                return math.sqrt(value + 1)
            case "log":
                return math.log(value)
            case _:
                return value

    def matters(self, usual: float, now: float) -> bool:
        return abs(now - usual) >= self.least_change * (max(min(usual, now), 20) if self.scale == "log" else 1)

    def among(self, people: int) -> Criteria:
        """For a sum over several people, in which one person's change is that much smaller."""
        return self._replace(least_spread=self.least_spread / people, least_change=self.least_change / people)

    def weight(self, direction: Direction) -> float:
        return self.up if direction == "up" else self.down


_SLEEP: tuple[MeasureName, ...] = ("wake_time", "bed_time")
_PARTS: tuple[MeasureName, ...] = (*_SLEEP, "sleep_duration", "time_out")
# Causes come before what follows from them.
CRITERIA: dict[MeasureName, Criteria] = {
    "night_bathroom": Criteria("root", 0.15, 1.1, up=15, down=0.2, days=3, wander=0.1),
    "kitchen_use": Criteria("log", 0.07, 0.2, up=0.2, down=6),
    "wake_time": Criteria("linear", 0.35, 1.0, up=4, down=1, coverage=0.6),
    "bed_time": Criteria("linear", 0.35, 1.0, up=1, down=1, coverage=0.6),
    "medication_time": Criteria("linear", 0.35, 1.0, up=2, down=0.5, follows=("wake_time",)),
    "time_out": Criteria("root", 0.08, 0.6, up=0.5, down=4),
    "sleep_duration": Criteria("linear", 0.5, 1.25, up=1, down=1, coverage=0.6, follows=_SLEEP),
    "movement": Criteria("log", 0.08, 0.25, up=0.2, down=1.5, wander=0.4, follows=_PARTS),
    "night_up": Criteria("root", 0.6, 20, up=0.5, down=0, follows=("night_bathroom", *_SLEEP, "sleep_duration")),
    "day_bathroom": Criteria("root", 0.15, 3, up=0.3, down=0, follows=("time_out", "movement")),
    "bathroom_stay": Criteria("root", 0.2, 4, up=0.5, down=0, follows=("day_bathroom",)),
    "meals": Criteria("root", 0.15, 1, up=0, down=0.5, follows=("kitchen_use", *_PARTS, "movement")),
    "day_rest": Criteria("root", 0.15, 1.5, up=0.5, down=0, follows=(*_PARTS, "movement", "kitchen_use")),
    "routine": Criteria(
        "linear",
        3.0,
        8.0,
        up=1,
        down=0,
        days=5,
        follows=(*_PARTS, "kitchen_use", "movement", "night_bathroom", "day_bathroom", "day_rest"),
    ),
}
# In a shared home, movement is tested by its pace. Set on simulated couples alone.
PACE = CRITERIA["movement"]._replace(least_change=0.1, wander=0.2)

# A test that may raise `rate` false alerts a month has the threshold BASE + SLOPE * ln(1 / rate). Real habits wander
# with far heavier tails than a normal law's, so both are fitted: `python -m benchmarks drift` shows how they hold.
BASE, SLOPE = 0.74, 0.62
HIGHEST = 4.5  # however small its share, a change that is plain on every day must get through
FRESH = timedelta(days=14)  # for so long an alert accounts for changes that follow from it

# Patterns. Their threshold is PATTERN_BASE + PATTERN_SLOPE * ln(patterns ** INDEPENDENCE / rate).
PATTERNS_SHARE = 0.5  # of the budget of false alerts; the measures have the rest
PATTERN_BASE, PATTERN_SLOPE, INDEPENDENCE = 2.85, 0.9, 0.3
WINDOWS, PATTERN_DAYS = (5, 7), 4  # the last days that are tested, and on how many of them a change must show
FEWEST_USUAL_DAYS = 14
BANDS = ((3, 1), (6, 2), (12, 3))  # hours: the length of each kind of band, and how far apart they start
LEAST_GROWTH = 1.5
LEAST_PATTERN_SPREAD, PATTERN_WANDER = 0.3, 0.2  # as in `Criteria`
LONG_STAY, LONGEST_CALL = 15 * MINUTE // TICK, 4 * HOUR // TICK
CALLERS = 4.0  # standard errors: with so much more of visitors in a pattern's hours, it is put down to them
CORROBORATES = 1.5  # standard errors: a measure that has moved this far tells of a pattern's change in its own name
LEANS = 0.25  # spreads: with a measure this far out, a pattern waits for it until the longest window is full
BACKS_A_NAME = 3.5  # standard errors: the whole home's pattern must have moved so far, for one resident's to count
BACKS_A_PATTERN = 4.5  # standard errors: sensors alone must show this much, for a change in an activity to count

# Naming, in standard errors over the days of the change.
BACKS = 1.3  # the whole home must have moved this far, for a change in recognition's share of it to count
STAYS = 0.8  # no other resident may have moved this far
AHEAD = 3.8  # of every other resident: shares err in opposite ways, so one often leads by chance alone
SURE_SHARE = 0.25  # of a measure's signs must have a name before it is split among the residents

# The test for a shift in the mean.
BASELINE_DAYS, FEWEST_BASELINE_DAYS = 28, 8
SUDDEN_DAYS = 8  # kept out of the rolling baseline while they are tested against it
SLOW_DAYS = 14  # tested against the days before them, for a small change, and the fixed reference, for a slow one
RECOVERY_DAYS = 7  # a whole week, so that a change on weekdays alone does not end each weekend
RECOVERED = 0.4  # of the change may remain in that week
CLIP = 3.0  # spreads: the most that one day can say
HEADROOM = 0.25  # spreads: how far the wildest days may count beyond the last one that the change needs
WILD = 6.0  # spreads: a day this far beyond that one had a cause of its own, and does not count at all
USUAL_SHARE = 0.8  # of the baseline's days lie in its usual range
SEASON, YEARS_KEPT = 3, 2  # weeks either side that are the same time of year: more than most illnesses last
EXPECTED_FOR = timedelta(days=28)  # unless the caregiver gives an end
CLOCK_CHANGE_LAG = 7 * DAY  # for so long, people may keep to the old clock

# The measures of a day. Lengths are in ticks.
# Signs this close together are one spell: motion sensors rest between reports, and a kettle takes a while.
ONE_MOVE, ONE_MEAL = 5 * MINUTE // TICK, 15 * MINUTE // TICK
REACH = 14 * MINUTE // TICK  # after a sign, so that with its own minute it stands for a quarter of an hour
NEXT_TO_NOTHING = 10  # minutes, added so that a day with none has a logarithm
SHORTEST_MEAL, BETWEEN_MEALS, SHORTEST_NAP = 10 * MINUTE // TICK, HOUR // TICK, 45 * MINUTE // TICK
WAKING_DAY = 16 * HOUR // TICK
LEAST_EXPOSURE = 0.5  # chores are not skipped in proportion to a long day out
BUSTLE = 0.6  # the power of the other rooms' use that the kitchen's follows from day to day

# The measures of a night.
WALK = 5 * MINUTE // TICK  # the longest from a bed to the bathroom
FRINGE = 1.25  # hours at either end of the usual night in which someone may as well be up
UP_ANYWAY = 4  # ticks of activity in the day rooms around a visit that show it broke nobody's rest

# Which days are fit to learn from.
SEEN_THROUGHOUT = 0.85  # of the time, by at least one of a measure's sensors
A_WHILE = 30 * MINUTE // TICK
LONGEST_ABSENCE = 21  # nights, after which the others' life without a resident is the household's life
HUSH = 0.3  # of the usual activity: below it, with nobody in bed, the home was empty but for a neighbour or a pet
A_SLEEP = 3 * HOUR // TICK
A_VISIT = HOUR // TICK  # only part of a visit shows, since a guest is taken for any resident who is out
# People who seem to be there on more days in a row, or in the fortnight before those, are part of the household's life.
LONGEST_STAY, MOST_GUEST_DAYS, FORTNIGHT = 3, 6, 14
WHOLE = 0.9  # of a period: a sensor seen for this long was there
GIVEN_UP_AFTER = 14  # days without a sensor, after which its measures go on with the others
LEAST_WEIGHT = 0.1  # of a sensor, so that all are equal before anything is learned

# The shape of a day.
FEWEST_SHAPES = 5  # days, before another is compared with them
LATELY = 0.25  # the weight of the newest day in the shape that a message describes
