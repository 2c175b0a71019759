"""A light, a switch or a lock is a sign of life only when someone works it by hand."""

import time

import pytest

from kettleon.adapters.history import read_history
from kettleon.adapters.home_assistant import by_hand
from kettleon.adapters.home_assistant.client import HomeAssistant
from kettleon.daemon.service import open_service
from kettleon.home.config import Config, Home
from kettleon.home.events import State
from kettleon.store.database import Store
from kettleon.store.events import read_events
from support.ha_up import RealHomeAssistant
from support.histories import write_csv, write_recorder
from support.live import HOME, LiveHome
from support.waiting import wait_until

SWITCH, LOCK = "switch.wall", "lock.front"
SENSORS = {SWITCH: {"kind": "item", "reports": "pulse"}, LOCK: {"kind": "door", "reports": "pulse"}}


def stored(store, sensor):
    with store.reading() as connection:
        return [event.state for event in read_events(connection, 0, 4e9).rows() if event.sensor == sensor]


@pytest.fixture
def home(tmp_path):
    with LiveHome(tmp_path, sensors=HOME["sensors"] | SENSORS) as home:
        home.server.add(SWITCH)
        home.server.add(LOCK, "locked")
        yield home


def uses(home, entity, *states):
    before = stored(home.store, entity).count(State.ON)
    for state in states:
        home.server.set(entity, state)
        home.time += 1
    home.settle()
    return stored(home.store, entity).count(State.ON) - before


def test_it_counts_unless_a_call_came_shortly_before(home):
    home.start()
    assert uses(home, SWITCH, "on", "off") == 0  # a call may have been made just before the connection
    home.wait(minutes=2)
    assert (uses(home, SWITCH, "on", "off"), uses(home, LOCK, "unlocking", "unlocked", "locking", "locked")) == (1, 1)
    home.server.fire("call_service", {"domain": "notify"})
    assert uses(home, SWITCH, "on", "off") == 1
    home.server.fire("call_service", {"domain": "mqtt"})
    home.wait(seconds=20)
    assert (uses(home, SWITCH, "on"), uses(home, LOCK, "unlocked")) == (0, 0)
    assert stored(home.store, SWITCH)[-1] == State.FOUND_ON  # so a hob that an automation left on is still noticed


def test_it_never_counts_for_a_token_that_cannot_hear_calls(home):
    home.start(home.server.user_token)
    home.wait(minutes=2)
    assert uses(home, SWITCH, "on", "off") == 0


def test_what_happened_during_a_break_does_not_count(home):
    home.start()
    home.wait(minutes=2)
    home.cut_off()
    home.time += 60
    home.server.set(SWITCH, "on")
    home.time += 60
    home.server.reachable = True
    home.connected()
    home.wait(minutes=3)
    assert set(stored(home.store, SWITCH)) == {State.FOUND_OFF, State.FOUND_ON}


@pytest.mark.parametrize("write", [write_csv, write_recorder])
def test_what_is_imported_does_not_count(tmp_path, write):
    file = write(tmp_path / "history", [(0, SWITCH, "off"), (600, SWITCH, "on"), (1200, SWITCH, "off")])
    events = read_history(file, Home(sensors=SENSORS)).events.rows()
    assert [event.state for event in events] == [State.FOUND_OFF, State.FOUND_ON, State.FOUND_OFF]


# A real switch entity. A `hand` event stands for a press on the wall.
RELAY = """
from homeassistant.components.switch import SwitchEntity
from homeassistant.core import callback

class Relay(SwitchEntity):
    _attr_name, _attr_is_on, _attr_should_poll = "Wall", False, False

    async def async_added_to_hass(self):
        self.hass.bus.async_listen("hand", self.flip)

    @callback
    def flip(self, event=None):
        self._attr_is_on = not self._attr_is_on
        if event:
            self._context = None  # as it is five seconds after a call
        self.async_write_ha_state()

    async def async_toggle(self):
        self.flip()

async def async_setup_platform(hass, config, add, discovery_info=None):
    add([Relay()])
"""


@pytest.mark.home_assistant
def test_against_the_real_home_assistant(tmp_path, monkeypatch):
    monkeypatch.setattr(by_hand, "SLOWEST_ANSWER", 1)
    integration = tmp_path / "ha/custom_components/relay"
    integration.mkdir(parents=True)
    (integration / "__init__.py").touch()
    (integration / "switch.py").write_text(RELAY)
    (integration / "manifest.json").write_text('{"domain": "relay", "name": "Relay", "version": "1"}')
    toggle = [{"action": "switch.toggle", "target": {"entity_id": SWITCH}}]
    timer = {"alias": "timer", "initial_state": False, "triggers": [{"trigger": "time_pattern", "seconds": "/3"}]}
    package = {"switch": [{"platform": "relay"}], "automation": [timer | {"actions": toggle}]}

    with RealHomeAssistant(tmp_path / "ha", relay=package) as server, Store(tmp_path / "home.db", "create") as store:
        reach = {"url": server.url, "history_days": 1}
        config = Config.model_validate({**HOME, "sensors": {SWITCH: SENSORS[SWITCH]}, "home_assistant": reach})
        client = HomeAssistant(config.home_assistant, server.token)

        def outcome(path, body):
            time.sleep(by_hand.SLOWEST_ANSWER + 0.2)
            count = len(stored(store, SWITCH))
            server.request(path, body)
            wait_until(lambda: len(stored(store, SWITCH)) > count)
            return stored(store, SWITCH)[-1]

        with open_service(config, store, client) as service, service.listening():
            wait_until(lambda: service.listener.subscription)
            assert [outcome("events/hand", {}) for _ in range(2)] == [State.ON, State.OFF]
            assert outcome("services/switch/toggle", {"entity_id": SWITCH}) == State.FOUND_ON  # as a check-in does
            assert outcome("services/automation/turn_on", {"entity_id": "automation.timer"}) == State.FOUND_OFF
            count = len(stored(store, SWITCH))
            wait_until(lambda: len(stored(store, SWITCH)) > count)
            context = server.request(f"states/{SWITCH}")["context"]
            assert (context["parent_id"], context["user_id"]) == (None, None)  # just as for a hand
            assert stored(store, SWITCH).count(State.ON) == 1
