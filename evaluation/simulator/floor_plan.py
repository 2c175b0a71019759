"""A two-storey house, and the sensors in it.

front door - hall - living - kitchen - back door        hall - kitchen
             hall - cloakroom (from four residents)     hall - landing - bathroom, study and bedrooms
"""

from __future__ import annotations

from functools import cache
from itertools import cycle

from ...home.config import Home, Resident, Room, Sensor
from .scenario import Scenario

OUTSIDE = "outside"
_OFF_THE_HALL = ("living", "kitchen", "cloakroom", "landing", OUTSIDE)
_RESIDENTS_FOR_A_CLOAKROOM = 4


def bedroom_of(scenario: Scenario, resident: str) -> str:
    keys = scenario.keys
    if not scenario.shared_bedrooms and len(keys) > 1:
        return f"bedroom_{resident}"
    return "bedroom" if len(keys) <= 2 else f"bedroom_{keys.index(resident) // 2 + 1}"


@cache
def route(origin: str, goal: str) -> tuple[str, ...]:
    """The rooms that one crosses between two others."""
    if origin == goal or {origin, goal} == {"living", "kitchen"}:
        return ()
    rooms = dict.fromkeys((origin, next_to(origin), next_to(goal), goal))
    if "hall" in (origin, goal) and (origin in _OFF_THE_HALL or goal in _OFF_THE_HALL):
        return ()
    return tuple(room for room in rooms if room not in (origin, goal))


def next_to(room: str) -> str:
    """The passage that a room opens on to."""
    return room if room in ("hall", "landing") else "hall" if room in _OFF_THE_HALL else "landing"


def build_home(scenario: Scenario) -> Home:
    bedrooms = {key: bedroom_of(scenario, key) for key in scenario.keys}
    rooms = {"kitchen": Room(kind="kitchen"), "living": Room(kind="living"), "bathroom": Room(kind="bathroom")}
    for key, bedroom in bedrooms.items():
        rooms[bedroom] = Room(kind="bedroom", owner=None if bedroom in rooms else key)
    rooms |= {"hall": Room(kind="hall"), "landing": Room(kind="hall"), "study": Room(kind="office")}
    if scenario.residents >= _RESIDENTS_FOR_A_CLOAKROOM:
        rooms["cloakroom"] = Room(kind="bathroom")

    sensors = _usual_sensors(rooms, bedrooms)
    wanted = scenario.sensors or len(sensors)
    for extra, room in zip(range(wanted - len(sensors)), cycle(rooms)):
        sensors[f"{room}_motion_{extra // len(rooms) + 2}"] = Sensor(kind="motion", room=room)
    reports = "pulse" if scenario.pulse else "state"
    sensors = {key: sensor.model_copy(update={"reports": reports}) for key, sensor in list(sensors.items())[:wanted]}
    if scenario.presence:
        sensors |= {f"phone_{key}": Sensor(kind="presence", owner=key) for key in scenario.keys}
    return Home(
        timezone=scenario.timezone,
        simulated=True,
        residents={key: Resident(name=key.capitalize()) for key in scenario.keys},
        pets=("cat",) * scenario.pet,
        rooms=rooms,
        sensors=sensors,
    )


def _usual_sensors(rooms: dict[str, Room], bedrooms: dict[str, str]) -> dict[str, Sensor]:
    """In the order in which a family would buy them."""
    motion = [(f"{room}_motion", Sensor(kind="motion", room=room)) for room in rooms]
    first = list(rooms).index("landing")
    return {
        **dict(motion[:first]),
        "front_door": Sensor(kind="door", room="hall", object="exit"),
        "fridge_door": Sensor(kind="door", room="kitchen", object="fridge"),
        "back_door": Sensor(kind="door", room="kitchen", object="exit"),
        **dict(motion[first:]),
        **{f"bed_{key}": Sensor(kind="pressure", room=room, object="bed", owner=key) for key, room in bedrooms.items()},
        **{f"pillbox_{key}": Sensor(kind="item", room="kitchen", object="pillbox", owner=key) for key in bedrooms},
        "stove": Sensor(kind="appliance", room="kitchen", object="stove"),
        "tv": Sensor(kind="appliance", room="living", object="tv"),
        "sofa": Sensor(kind="pressure", room="living", object="sofa"),
        "dining_chair": Sensor(kind="pressure", room="kitchen", object="dining_chair"),
        "kitchen_cupboard": Sensor(kind="door", room="kitchen", object="cupboard"),
        "toilet": Sensor(kind="appliance", room="bathroom", object="toilet"),
        "shower": Sensor(kind="appliance", room="bathroom", object="shower"),
        "desk_chair": Sensor(kind="pressure", room="study", object="desk"),
        **{f"wardrobe_{k}": Sensor(kind="door", room=room, object="wardrobe", owner=k) for k, room in bedrooms.items()},
    }
