"""What the label-free model assumes before it has seen a home.

These were set by judgement, not fitted or taken from papers, while looking at ARAS houses A and B, CASAS twor.2009
and simulated homes, so figures on those flatter them. Each group says what prompted it, where that is known.
To try one, change it here and run `python -m benchmarks unlabelled unseen_homes`.
"""

from __future__ import annotations

from ...home.activities import Category
from .activity_states import StateKind

Chances = tuple[float, ...]  # of a yes in one tick, to the cues in their order; only mats are asked the last two

# Emissions: first guesses at how each kind of sensor behaves, which each home then corrects. Noise comes in spells
# because stray motion pulled sleepers out of bed.
NEVER: Chances = (0, 0, 0)
SLEPT_ON: Chances = (0.7, 0.7, 0.995, 0.02, 0.08)
SAT_ON: Chances = (0.7, 0.7, 0.985, 0.08, 0.35)
BRUSHED: Chances = (0.002, 0.005, 0.02, 0.1, 0.2)
HANDLED: Chances = (0.08, 0.15, 0.6)
MAINLY_HANDLED: Chances = (0.4, 0.3, 0.7)
WITHIN_REACH: Chances = (0.015, 0.05, 0.2)
TOUCHED_IN_PASSING: Chances = (0.001, 0.004, 0.02)
REPORTED_OUT: Chances = (0.15, 0.15, 0.999)
MOTION_IN_ROOM: dict[StateKind, Chances] = {
    StateKind.ASLEEP: (0.015, 0.03, 0.15),
    StateKind.SEATED: (0.1, 0.15, 0.3),
    StateKind.SETTLED: (0.15, 0.25, 0.45),
    StateKind.BUSY: (0.6, 0.5, 0.8),
}
MOTION_ON_THE_WAY: Chances = (0.3, 0.3, 0.3)
MOTION_IN_HALL: Chances = (0.03, 0.06, 0.1)
MOTION_ELSEWHERE: Chances = (0.005, 0.015, 0.04)
NOISE = {
    "mat": (0.0003, 0.003, 0.3, 0.01, 0.05),
    "motion": (0.0005, 0.05, 0.2),
    "pet": (0.01, 0.1, 0.4),
    "thing": (0.0003, 0.03, 0.8),
    "bathroom": (0.0003, 0.03, 0.5),
    "absence": (0.0005, 0.01, 0.9),
}
PULSE_MOTION, PULSE_THING = 0.5, 0.25  # shares of the chances above
PULSE_CERTAIN = 0.5  # a first pulse that is likelier than this is not made rarer
STRANGER = 0.03  # how much less often somebody uses what belongs to another

# Transitions: a guess at an ordinary day, which each home then corrects. MOTIONLESS was added when long stillness
# passed for sleep.
# Rhythms give their value at 0, 3, 6 ... 21 o'clock. An appeal is a weight among the things one might do next.
BEDTIME = (2, 6, 2, 0.1, 0.015, 0.015, 0.01, 0.05)
DAYTIME = (0.5, 0.15, 0.4, 1, 1, 1, 1, 1)
MEALTIME = (0.2, 0.1, 0.5, 1, 1, 0.7, 1.5, 0.6)
OUTING = (0.2, 0.05, 0.5, 2, 1.5, 1.5, 1, 0.5)
SLEEP_MINUTES = (200, 300, 150, 60, 60, 60, 60, 150)
MINUTES = {
    StateKind.OFF_THE_MAT: 40, StateKind.SEATED: 20, StateKind.SETTLED: 15, StateKind.BUSY: 5, StateKind.WALKING: 1.5,
    StateKind.STILL: 20, StateKind.ERRAND: 45,
    StateKind.UNWATCHED: (20, 6, 15, 150, 300, 400, 400, 200),
    StateKind.TRIP: (150, 300, 500, 500, 500, 400, 250, 150),
    StateKind.MOTIONLESS: (80, 80, 300, 1000, 1000, 1000, 1000, 300),
}  # fmt: skip
APPEAL = {
    StateKind.OFF_THE_MAT: 0.01, StateKind.SEATED: 1, StateKind.SETTLED: 0.5, StateKind.BUSY: 0.5, StateKind.WALKING: 3,
    StateKind.STILL: 0.02, StateKind.MOTIONLESS: 1e-4, StateKind.ERRAND: 0.1, StateKind.TRIP: 0.1,
    StateKind.UNWATCHED: 2,
}  # fmt: skip
BUSY_MINUTES = {Category.DRESSING: 2.5, Category.MEDICATION: 1.5, Category.COOKING: 10}
BATHROOM_APPEAL = 1
MEAL_AFTER_COOKING = 10
NOT_THEIRS = 0.05
ROLLS_OFF = 0.003  # a tick, in the dead of night; at other hours an empty bed means more often that one got up

# Adaptation, by judgement: how much data a prior is worth, how much is remembered, and how far a rate may move.
# The reach is wide: it only stops a state from turning into another over months.
PRIOR_TICKS = 100
NOISE_PRIOR_TICKS = 300
MEMORY_TICKS = 10_000
EMISSION_REACH = 30  # in odds
NOISE_REACH = 30
PRIOR_CHANGES = 4
MEMORY_CHANGES = 200
TRANSITION_REACH = 20
OTHER_DAYS = 0.2  # what a weekday counts for in the habits of a weekend, and the other way round
PERSONAL = 0.3  # how far a resident's habit is learned from them alone, where no sensor says who it was

# Doors and changes of room. The last pair, for a room's motion sensor, came from homes with one sensor a room.
DOOR_ODDS = 300  # an outer door is used, with nobody leaving or arriving, in about one tick of so many
RETURNS_UNSEEN = 0.001
UNNOTICED, NOTICED = 0.05, 1.5
UNMARKED = 0.001  # sitting down unwatched, or getting up again, with nothing used about then

# Coupling, in nats a tick. Without it a second person hid for hours on an occupied seat, or out of doors.
SAME_SEAT = 0.3
BESIDE_A_SLEEPER = 0.05
COMPANY = 0.06  # a gain, shared among the others
MOTIONLESS_UNHEEDED = 0.1  # while another resident is at home
UNSEEN = 0.04  # awake, and where no sensor looks

# The tracker's hints. They are weak because at full strength they added up to false certainty.
HINT_POWER, HINT_DOUBT = 0.5, 0.02  # each tick tells much the same as the last, and the tracker may be wrong
NO_ROOM = 0.3  # how well a state with no room agrees with being tracked to some place
OUT_IF_LOST = 0.5  # and being out with being lost sight of, as happens when two leave on one opening of the door
CROWD, SECOND_OPINION = 4, 0.3  # among so many the particles are too few, and too sure; the live filter then has a say

# Three or more residents, set on simulated homes alone: none of the recordings above has so many.
EXPLAINED_FOR_WHERE, EXPLAINED_FOR_WHETHER = 0.3, 0.5  # in judging where at home somebody is, and whether they are

# Visitors, checked against simulated visits.
# Evidence of visitors in one tick. They mostly sit with the residents, and show only now and then.
CROWDED, UNEXPLAINED, LIVELIER, EVERY_TICK = 1, 2, 0.15, -0.18
ENOUGH = 9
