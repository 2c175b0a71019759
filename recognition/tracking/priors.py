"""What the tracker assumes of people, pets and sensors before it has learned a home. Rates are a second.

None of these is a measurement, and none is from a paper. Each section says where its numbers came from. "Chosen" means
set while looking at CASAS twor.2009 and simulated homes, so results on those flatter them. Limits on time and
memory are not priors, and stand beside the code that they bound.
"""

from typing import NamedTuple

from ...home.clock import HOUR, MINUTE

# How long somebody stays in a state. The orders of size are from everyday life, and the values were chosen.
PASSING_SECONDS = 5
BUSY_SECONDS = 3 * MINUTE
SETTLED_SECONDS = 20 * MINUTE
SETTLED_IN_BATHROOM_SECONDS = 2 * MINUTE
LONG_STAY_SECONDS = 2 * HOUR  # in bed, out or lost sight of; and a pet's doze

# Weights among what somebody might do next, beside 1 for getting up to leave. Chosen; the home's own are then learned.
GOES_ON = 0.5  # somebody who is passing goes into any one room, or stops at any one place in this one
ROOM_TO_ROOM = 0.03  # instead, where neither room is a hall
SITS_OR_STANDS = 0.15
CHANGES_SEAT = 0.03
MOVES_UNSEEN = 0.003  # to another room, or out of sight

# What is another's. Chosen. Names hang on these two.
USES_ANOTHERS = 0.005  # how much less often somebody uses a room or thing that is another's
INTRUDES = 1 / (2 * MINUTE)  # nats a second, against staying there

# How often a resident sets a sensor off. The orders of size are from everyday life, and the values were chosen.
MOVEMENTS_PASSING = 0.7
MOVEMENTS_BUSY = 1 / 25
MOVEMENTS_SETTLED = 1 / 400
MOVEMENTS_ASLEEP = 1 / 3000
SEEN_THROUGH_DOOR = 0.005  # the share of those that another room's sensor sees
AT_ONCE = 0.3  # the mat, outer door or television that they are at
HANDLES, HANDLES_SETTLED = 3e-3, 1e-4  # any other thing in the room

# How often a sensor goes off with no track behind it. Chosen; each sensor's own is then learned.
NOISE = 1e-5
NOISE_WITH_PETS = 2e-4  # of motion sensors: a pet stirs as it dozes
KEPT_ON_BY_NOBODY = 0.01  # the chance of that, at each step within an interval
LEFT_ON = 0.6  # the same for a television: likelier than a watcher who never stirs

# How often a sensor misses what it should show. Chosen.
LEAVES_PRESSED = 0.02  # the chance that a seat for one stays pressed as its sitter gets up
PASSES_SHUT_DOOR = 1e-4  # the chance that an outer door's sensor misses somebody
PHONE_LEFT_BEHIND, PHONE_FLAT = 1 / HOUR, 1 / (10 * MINUTE)  # nats a second, against a person entity's being wrong

# The timing of sensors. Each has the physical reason given, and the values were chosen.
JOIN_SECONDS, JOIN_MAT_SECONDS = 6, 20  # sensors flicker, so a shorter pause does not end an interval
SLACK_SECONDS = 3  # holds vary and sensors see through doorways, so the last movement may have been this much earlier
THROUGH_THE_DOOR_SECONDS = 10  # after an outer door has shut, to be out or in
RUNS_ON_SECONDS = 10 * MINUTE  # an appliance that comes on again this soon may be doing so by itself
STUCK_HOLDS = 10  # on for longer, it has probably lost its OFF; if others watch the room, they are believed instead

# A mat or television that stays on says again, so many seconds apart, that somebody is there. Chosen.
STILL_SEATED_SECONDS, STILL_IN_BED_SECONDS, STILL_WATCHING_SECONDS = 600, 1800, 600
STILL_THERE_WEIGHT = 10  # the seconds of evidence that each time is worth

# Turns at a shared bathroom. Chosen on simulated homes. The chance is then learned, since it is wrong for twor.2009.
TOO_SOON = 30 * MINUTE, 2 * HOUR  # after a visit, to go again. Sooner still, they may not have finished.
SAME_VISITOR = 0.2  # the chance that a visit in that time is the same person's

# Pets. Chosen on the simulator's cat alone, and never checked against a real one.
PET_MOVEMENTS = 3 / 25  # in all rooms together, while it prowls
PET_JUMPS = 0.01  # on to or off any one seat, while it prowls
PET_SILENCE = 1 / 3  # how much silence counts against a prowl. Less than 1 makes up for not knowing the pet's room.
KEPT_ON_BY_PET = 0.5  # as `KEPT_ON_BY_NOBODY`, for a seat on which it may be dozing


class Adaptation(NamedTuple):
    """How a rate is learned: see `AdaptiveRate`."""

    weight: float
    memory: float
    reach: float


# All chosen.
HOUSEHOLD = Adaptation(5, 1000, 10)  # its detections, and each sensor's noise
HOUSEHOLD_MOVES = HOUSEHOLD._replace(reach=50)  # two rooms may have no way between them at all
OWN_MOVES = Adaptation(30, 300, 2)
RESTLESSNESS = Adaptation(30, 3000, 3)
RESTLESSNESS_OF_TWO = RESTLESSNESS._replace(weight=8)  # among more, early guesses at who moved are too often wrong
ALTERNATION = Adaptation(4, 100, 4)  # the reach ends at even odds
