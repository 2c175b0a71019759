"""The most that Kettleon takes in. Each lies well above what a home brings; past it, input is refused at once."""

from datetime import UTC, datetime

from .clock import DAY

MAX_RESIDENTS = 6
MAX_SENSORS = 500  # in a home's description
MAX_LOGGED_SENSORS = 5_000  # in logs, which also hold thermometers, batteries and the like
MAX_NAME_LENGTH = 255  # of a sensor or an activity; Home Assistant allows entity ids this long

MAX_CONFIG_BYTES = 256 * 1024
MAX_CONFIG_DEPTH = 16
MAX_CONFIG_VALUES = 50_000  # with every alias written out

MAX_LINE_LENGTH = 4_096
MAX_LINES = 40_000_000
MAX_EVENTS_A_DAY = 1_000_000  # in a file; a large home has 12,000, and a meter read every second 86,400
MAX_LABELS = 500_000
MAX_KINDS_OF_LABEL = 10_000
MAX_FILE_BYTES = 2 * 1024**3  # of text, once unpacked
MAX_PACKING_RATIO = 200  # real logs pack 5 to 20 times

FIRST_YEAR, LAST_YEAR = 1990, 2079  # a time outside these years comes from a clock that was not set
EARLIEST, LATEST = (datetime(year, 1, 1, tzinfo=UTC).timestamp() for year in (FIRST_YEAR, LAST_YEAR + 1))
MAX_SPAN_YEARS = 20
MAX_SPAN = MAX_SPAN_YEARS * 366 * DAY
