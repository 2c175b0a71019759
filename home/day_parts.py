"""Where the measures draw their lines in a day, whether they are taken from the sensors or from corrections."""

from .clock import MINUTE

EVENING = 18  # o'clock: the earliest that a night can start
DAWN = 4  # o'clock: pills taken before it are the last of the evening's
ONE_VISIT = 10 * MINUTE  # signs in the bathroom this close together are one visit
SETTLING = 20 * MINUTE  # a visit this close to either end of the rest belongs to the evening or the morning
