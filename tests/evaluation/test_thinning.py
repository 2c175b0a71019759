from kettleon.evaluation.api import (
    Thinning,
)
from kettleon.evaluation.thinning import HOLD
from kettleon.home.config import Home
from kettleon.home.events import Event, Events, State


def test_thinning_leaves_one_slow_sensor_in_each_of_the_busiest_rooms():
    rooms = {"kettle": "kitchen", "fridge": "kitchen", "door": "hall"}
    home = Home(
        rooms={room: {} for room in rooms.values()},
        sensors={key: {"kind": "door", "room": room} for key, room in rooms.items()},
    )
    fired = [(0, "kettle"), (50, "fridge"), (60, "door"), (1000, "fridge")]
    events = Events.of(Event(time, sensor, State.ON) for time, sensor in fired)
    thinning = Thinning(home, events, 1)
    assert list(thinning.home.sensors) == ["kitchen_motion"]
    switches = [(event.time, event.state) for event in thinning.apply(events).rows()]
    assert switches == [(0, State.ON), (50 + HOLD, State.OFF), (1000, State.ON), (1000 + HOLD, State.OFF)]
