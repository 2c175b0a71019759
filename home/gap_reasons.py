"""Why Kettleon could not see. The words are stored, and shown in the `gaps` view, so they never change."""

NOT_RUNNING = "Kettleon was not running"
UNREACHABLE = "no connection to Home Assistant"
NOT_ANSWERING = "Home Assistant was not answering"
WRONG_CLOCK = "a clock was wrong"
NOT_STORED = "the database could not be written"
# A break in listening. History may fill it afterwards.
BREAKS = (NOT_RUNNING, UNREACHABLE, NOT_ANSWERING, WRONG_CLOCK, NOT_STORED)

RESTARTED = "Home Assistant was not running"
STALLED = "Home Assistant recorded nothing"  # not even of what reports by itself
NOT_RECORDED = "between recordings"  # imported history does not reach the rest

ALL_UNAVAILABLE = "every sensor unavailable"
MOST_UNAVAILABLE = "most sensors unavailable"
# Too few sensors were within reach. What the others reported still counts.
OUTAGES = (ALL_UNAVAILABLE, MOST_UNAVAILABLE)

PAUSED = "paused"
ERASED = "erased"
# By the household's wish: nothing from this time is ever taken in.
PRIVATE = (PAUSED, ERASED)
