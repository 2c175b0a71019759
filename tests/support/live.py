"""The service beside a stand-in Home Assistant, on a clock that the test moves.

The listener has a thread of its own, so the two take turns: the clock moves only while the listener has heard
everything or waits to try again, and it tries again only when the test lets it.
"""

from contextlib import ExitStack, contextmanager
from datetime import datetime
from threading import Event, Semaphore

import pytest

from kettleon.adapters.home_assistant.client import QUIET, HomeAssistant
from kettleon.daemon.service import open_service
from kettleon.daemon.trusted_clock import TrustedClock
from kettleon.home.clock import DAY, MINUTE
from kettleon.home.config import Config
from kettleon.store.database import Store
from kettleon.store.moments import from_text
from kettleon.store.status import read_status

from .fake_home_assistant import FakeHomeAssistant
from .pipeline import rows
from .waiting import wait_until

HALL, KITCHEN, BATHROOM, DOOR, BED = (
    f"binary_sensor.{name}" for name in ("hall_motion", "kitchen_motion", "bathroom_motion", "front_door", "bed")
)
HOME = {
    "timezone": "UTC",
    "residents": {"mum": {"name": "Mum"}},
    "rooms": {name: {"kind": name} for name in ("hall", "kitchen", "bathroom", "bedroom")},
    "sensors": {
        HALL: {"kind": "motion", "room": "hall"},
        KITCHEN: {"kind": "motion", "room": "kitchen"},
        BATHROOM: {"kind": "motion", "room": "bathroom"},
        DOOR: {"kind": "door", "room": "hall", "object": "exit"},
        BED: {"kind": "pressure", "room": "bedroom", "object": "bed", "owner": "mum"},
    },
    "notify": {"caregivers": {"anna": {"channels": ["notify.mobile_app_phone"]}}, "quiet_hours": None},
}


@pytest.fixture(name="home")
def live_home(request, tmp_path):
    """Import it into a test module. Indirect parameters go to LiveHome."""
    with LiveHome(tmp_path, **getattr(request, "param", {})) as home:
        yield home


class Turnstile(Event):
    """Takes the place of the event on which the listener waits between two attempts to connect."""

    def __init__(self):
        super().__init__()
        self.is_holding = False
        self._turns = Semaphore(0)

    def wait(self, timeout=None):
        self.is_holding = True
        return self.is_set() or self._turns.acquire()

    def let_through(self):
        self.is_holding = False
        self._turns.release()

    def set(self):
        super().set()
        self.let_through()


class LiveHome:
    """`self.time` is the true time. `error` and `their_error` are added to this machine's clock and to theirs."""

    def __init__(self, folder, start="2027-03-01T07:00Z", **config):
        self._time = datetime.fromisoformat(start).timestamp()
        self.booted_at = self.time - 30 * DAY
        self.error = self.their_error = 0
        self.path = folder / "home.db"
        self.server = FakeHomeAssistant(lambda: self.time + self.their_error)
        self.settings = {**HOME, "home_assistant": {"url": self.server.url, "history_days": 1}, **config}
        self.service = None
        self._running = ExitStack()
        for entity in HOME["sensors"]:
            self.server.add(entity)
        self.time += MINUTE

    def __enter__(self):
        self.server.__enter__()
        return self

    def __exit__(self, *_):
        self.stop()
        self.server.__exit__()

    @property
    def time(self):
        return self._time

    @time.setter
    def time(self, moment):
        self._let_listener_finish()
        self._time = max(moment, self._time)

    @property
    def config(self):
        return Config.model_validate({**self.settings, "database": self.path})

    def start(self, token=None, connects=True, quiet=QUIET):
        config = self.config
        client = HomeAssistant(config.home_assistant, token or self.server.token, quiet)
        self.store = self._running.enter_context(Store(self.path, "create"))
        self.service = self._running.enter_context(open_service(config, self.store, client, self._make_clock))
        self._client, start_listener = client, self.service._start_listener

        def start_at_turnstile():
            self._retries = self.service.listener._stopping = Turnstile()
            start_listener()

        self.service._start_listener = start_at_turnstile
        self._running.enter_context(self.service.listening())
        self.connected() if connects else self.disconnected()

    def reconfigure(self, **changes):
        self.settle()
        self.settings |= changes
        self.service.reconfigure(self.config, self._client)
        self.connected()

    def stop(self):
        if self.service:
            self._let_listener_finish()
            self.service.listener.stop()
            self._wake_listener()
        self._running.close()
        self.service = None

    def connected(self):
        wait_until(lambda: self.settle() or self.service.listener.subscription)

    def disconnected(self):
        wait_until(lambda: self._retries.is_holding, every=0.002)

    def cut_off(self):
        self.settle()
        self.server.stop()
        self.disconnected()

    @contextmanager
    def unheard(self, seconds):
        """Moves the clock while the listener waits for an answer, which it gets on leaving."""
        self.settle()
        self.server.freeze()
        self._time += seconds
        try:
            yield
        finally:
            self.server.thaw()

    def wait(self, minutes=0, seconds=0, step=4):
        """Moves the clock, running the jobs every `step` minutes. Over five, the pipeline takes it for downtime."""
        end = self.time + minutes * MINUTE + seconds
        while self.time < end:
            self.time = min(end, self.time + step * MINUTE)
            self.work()

    def wait_till(self, clock_time):
        """To the next such UTC time."""
        hours, minutes = map(int, clock_time.split(":"))
        self.wait(seconds=((hours * 60 + minutes) * MINUTE + 5 - self.time) % DAY)

    def work(self):
        if self.service:
            self.settle()
            service = self.service
            service.take_zone()
            service.share()
            for job in (service.tick, service.deputise, service.deliver, service.publish, service.do_chores):
                job()

    def settle(self):
        """Lets the listener hear all that has happened, with one attempt to connect if it needs one."""
        self._let_listener_finish()
        if self.service and self._retries.is_holding:
            self._retries.let_through()
            self._let_listener_finish()

    def move(self, *sensors):
        """Each goes on and off again."""
        for sensor in sensors:
            for state in ("on", "off"):
                self.server.set(sensor, state)
                self.time += 1
        self.settle()

    def events(self, sensor="%"):
        found = rows(self.path, "SELECT time, sensor, value FROM events WHERE sensor LIKE ? ORDER BY time", sensor)
        return [(from_text(moment), name, value) for moment, name, value in found]

    def gaps(self):
        """Reason and whole minutes; None for one that lasts."""
        query = "SELECT reason, CASE WHEN ended_at NOTNULL THEN round(minutes) END FROM gaps ORDER BY started_at"
        return rows(self.path, query)

    def alerts(self):
        return rows(self.path, "SELECT kind, substr(local_time, 12, 5) FROM alerts WHERE severity <> 'info'")

    def status(self):
        with Store(self.path, "read") as store, store.reading() as connection:
            return read_status(connection, self.time + self.error)

    def _make_clock(self, last_known):
        self.clock = TrustedClock(last_known, lambda: self.time + self.error, lambda: self.time - self.booted_at)
        return self.clock

    def _let_listener_finish(self):
        if self.service:
            self._time += 0.001  # to have heard up to a time that has only now come, it must have read everything
            wait_until(self._has_finished, patience=120, every=0.001)

    def _has_finished(self):
        if self._retries.is_holding or self.service.listener.heard_until >= self.clock.now() - 0.0005:
            return True
        self._wake_listener()
        return False

    def _wake_listener(self):
        """With an event that means nothing, so that it does not wait out a quiet spell."""
        event = {"event_type": "mobile_app_notification_action", "data": {"action": "none"}}
        with self.server.lock:
            for client in self.server.clients:
                if "state_changed" in client.subscriptions:
                    client.send({"id": 0, "type": "event", "event": event})
