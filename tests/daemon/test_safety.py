"""Whatever happens, "fine" is true, and an urgent alert ends only on evidence or on a deliberate answer to it."""

from contextlib import ExitStack, suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import example, given, settings
from hypothesis import strategies as st

from kettleon.adapters.home_assistant.states import StateReport
from kettleon.daemon.engine import Engine
from kettleon.daemon.ingest.intake import Intake
from kettleon.home.clock import HOUR, MINUTE
from kettleon.home.config import Config
from kettleon.home.errors import InputError
from kettleon.home.events import Gap
from kettleon.home.gap_reasons import UNREACHABLE
from kettleon.store.answers import answer_alert, reopen_alert, set_mode
from kettleon.store.database import Store
from kettleon.store.gaps import save_gap
from kettleon.store.moments import from_text
from kettleon.store.service import write_service
from kettleon.store.status import read_status
from support.live import BATHROOM, BED, DOOR, HALL, HOME, KITCHEN
from support.pipeline import rows

SENSORS = list(HOME["sensors"])
MORNING = int(datetime.fromisoformat("2027-03-10T09:00Z").timestamp())


class Household:
    """Acts on a real database and engine, and keeps its own note of what it did."""

    def __init__(self, folder):
        self.now, self.path, self.running = MORNING, Path(folder, "home.db"), ExitStack()
        self.store = Store(self.path, "create")
        self.lost, self.cut, self.uses, self.closed, self.modes = set(), None, [], set(), {}
        self.restart(45)
        self.intake = Intake(self.home.sensors, self.now, self.now)
        self.write(write_service, heard_at=self.now)
        self.report(SENSORS, "off")

    def write(self, function, *arguments, **options):
        with self.store.writing() as connection:
            return function(connection, *arguments, **options)

    def report(self, sensors, state):
        self.now += 1
        self.write(self.intake.store, [StateReport(self.now, sensor, state) for sensor in sensors], self.now)

    def walk(self, *sensors):
        for sensor in sensors if not self.cut else ():
            if sensor not in self.lost:
                self.report([sensor], "on")
                self.report([sensor], "off")
                self.uses.append((self.now, sensor))

    def wait(self, minutes):
        self.now += minutes * MINUTE

    def lose(self, *sensors):
        self.report(sorted(self.lost.difference(sensors)), "off")
        self.report(sorted(set(sensors) - self.lost), "unavailable")
        self.lost = set(sensors)

    def toggle_connection(self):
        self.now += 1
        self.write(save_gap, Gap(self.cut or self.now, self.cut and self.now, UNREACHABLE))
        self.cut = None if self.cut else self.now

    def answer(self, number, kind, confirmed):
        with suppress(InputError):
            self.write(answer_alert, number, kind, self.now, confirmed=confirmed)
            self.closed |= {number} if confirmed and kind in ("expected", "new_normal") else set()

    def reopen(self, number):
        with suppress(InputError):
            if self.write(reopen_alert, number, self.now) == number:
                self.closed.remove(number)

    def mode(self, mode, hours):
        self.modes[mode] = self.now + hours * HOUR
        self.write(set_mode, mode, self.now, self.modes[mode])

    def restart(self, overstay_minutes):
        """With a limit that may have changed, so that the new pipeline may disagree with the old."""
        self.running.close()
        self.home = Config.model_validate({**HOME, "alerts": {"overstay_minutes": overstay_minutes}}).home
        self.engine = self.running.enter_context(Engine(self.store, self.home, live=True))

    def check(self):
        with self.store.reading() as connection:
            verdict = read_status(connection, self.now).verdict
        urgent = rows(self.path, "SELECT id, resolved_at FROM alerts WHERE severity = 'urgent'")
        if verdict == "fine":
            assert not self.lost
            assert not self.cut
            assert all(resolved_at for _, resolved_at in urgent)
            assert all(until <= self.now for until in self.modes.values())
        for number, resolved_at in urgent:
            if resolved_at and number not in self.closed:
                signs = [sensor for time, sensor in self.uses if -2 <= from_text(resolved_at) - time <= 11 * MINUTE]
                assert len(set(signs)) > 1, f"alert {number} ended on {signs}"


sensor, number = st.sampled_from(SENSORS), st.integers(1, 3)
steps = st.one_of(
    st.tuples(st.just("wait"), st.sampled_from([1, 4, 20, 50, 300])),
    st.lists(sensor, min_size=1, max_size=3).map(lambda sensors: ("walk", *sensors)),
    st.lists(sensor, unique=True).map(lambda sensors: ("lose", *sensors)),
    st.just(("toggle_connection",)),
    st.tuples(
        st.just("answer"), number, st.sampled_from(["acknowledge", "snooze", "expected", "new_normal"]), st.booleans()
    ),
    st.tuples(st.just("reopen"), number),
    st.tuples(st.just("mode"), st.sampled_from(["away", "visitors"]), st.sampled_from([0, 1, 24])),
    st.tuples(st.just("restart"), st.sampled_from([45, 600])),
)
COLLAPSES = [
    [("walk", KITCHEN, HALL, BATHROOM), ("wait", 50)],
    [("walk", HALL, KITCHEN), ("wait", 800)],
    [("walk", KITCHEN, BED), ("wait", 1080), ("walk", HALL, DOOR), ("wait", 15)],
]


@settings(max_examples=25)
@given(st.sampled_from(COLLAPSES), st.lists(steps, min_size=4, max_size=12))
@example(COLLAPSES[0], [("restart", 600), ("wait", 4), ("toggle_connection",), ("wait", 20)])
@example(COLLAPSES[1], [("mode", "away", 24), ("wait", 1), ("walk", BED), ("wait", 1)])
@example(COLLAPSES[2], [("mode", "visitors", 1), ("wait", 1), ("lose", HALL, KITCHEN, BED, DOOR), ("wait", 50)])
def test_fine_is_true_and_an_urgent_alert_ends_only_for_a_reason(collapse, sequel):
    with TemporaryDirectory() as folder:
        household = Household(folder)
        with household.store, household.running:
            for name, *arguments in (*collapse, *sequel):
                getattr(household, name)(*arguments)
                household.check()
                household.engine.advance(household.now)
                household.check()
            assert rows(household.path, "SELECT id FROM alerts WHERE severity = 'urgent'")


def test_an_alert_that_ended_during_downtime_does_not_hide_the_next(tmp_path):
    household = Household(tmp_path)
    with household.store, household.running:
        for walk in (HALL, BATHROOM), (BATHROOM, HALL, KITCHEN, HALL, BATHROOM):
            household.walk(*walk)
            household.wait(50)
            household.engine.advance(household.now)
            household.answer(1, "acknowledge", confirmed=False)
    states = "SELECT acknowledged_at NOTNULL, resolved_at NOTNULL FROM alerts WHERE kind = 'overstay' ORDER BY id"
    assert rows(household.path, states) == [(1, 1), (0, 0)]


def test_an_alert_about_a_room_that_the_config_has_lost_stands_until_it_is_answered(tmp_path):
    household = Household(tmp_path)
    with household.store, household.running:
        household.walk(HALL, BATHROOM)
        household.wait(50)
        household.engine.advance(household.now)
        household.running.close()
        home = Config.model_validate({**HOME, "rooms": {**HOME["rooms"], "bathroom": {"kind": "other"}}}).home
        with Engine(household.store, home, live=True) as engine:
            engine.advance(household.now + 2 * MINUTE)
            assert rows(household.path, "SELECT resolution FROM alerts") == [(None,)]
            household.wait(3)
            household.answer(1, "expected", confirmed=True)
            engine.advance(household.now + 2 * MINUTE)
    assert rows(household.path, "SELECT resolution FROM alerts") == [("Marked as expected.",)]
