"""The floor plans, and the sensors in each.

house      front door - hall - living - kitchen - back door      hall - kitchen, cloakroom (from four residents)
                        hall - landing - bathroom, study and bedrooms
bungalow   front door - hall - living - kitchen - back door      hall - kitchen, bathroom and bedrooms
flat       front door - hall - living - kitchen                  hall - bathroom and bedrooms
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import cycle

from ...home.config import Home, Resident, Room, Sensor
from .positions import position_of, room_boxes
from .scenario import Scenario

OUTSIDE = "outside"
_PASSAGES = ("hall", "landing")
_RESIDENTS_FOR_A_CLOAKROOM = 4


@dataclass(frozen=True)
class FloorPlan:
    """Each room opens on to one that is nearer the hall. A door also joins the living room and the kitchen."""

    opens_on: Mapping[str, str]
    others_open_on: str = "hall"
    stand_ins: Mapping[str, str] = field(default_factory=dict)  # for each room that it lacks, the one used instead
    shut: tuple[str, ...] = ()  # the kinds of room whose doors are kept shut

    def next_to(self, room: str) -> str:
        """What can be seen through a room's door."""
        return room if room in _PASSAGES else self._way_out(room)[1]

    def route(self, origin: str, goal: str) -> list[str]:
        """The rooms that one crosses between two others."""
        if {origin, goal} == {"living", "kitchen"}:
            return []
        out, back = self._way_out(origin), self._way_out(goal)
        turn = next(room for room in out if room in back)
        return [*out[: out.index(turn)], *back[back.index(turn) :: -1]][1:-1]

    def _way_out(self, room: str) -> list[str]:
        return [room] if room == "hall" else [room, *self._way_out(self.opens_on.get(room, self.others_open_on))]


_ONE_STOREY = {"landing": "hall", "study": "living"}
PLANS = {
    "house": FloorPlan(dict.fromkeys(("living", "kitchen", "cloakroom", "landing", OUTSIDE), "hall"), "landing"),
    "bungalow": FloorPlan({}, stand_ins=_ONE_STOREY, shut=("bathroom",)),
    "flat": FloorPlan({"kitchen": "living"}, stand_ins=_ONE_STOREY, shut=("bathroom", "bedroom")),
}


def bedroom_of(scenario: Scenario, resident: str) -> str:
    keys = scenario.keys
    if not scenario.shared_bedrooms and len(keys) > 1:
        return f"bedroom_{resident}"
    return "bedroom" if len(keys) <= 2 else f"bedroom_{keys.index(resident) // 2 + 1}"


def build_home(scenario: Scenario) -> Home:
    bedrooms = {key: bedroom_of(scenario, key) for key in scenario.keys}
    rooms = {"kitchen": Room(kind="kitchen"), "living": Room(kind="living"), "bathroom": Room(kind="bathroom")}
    for key, bedroom in bedrooms.items():
        rooms[bedroom] = Room(kind="bedroom", owner=None if bedroom in rooms else key)
    rooms |= {"hall": Room(kind="hall"), "landing": Room(kind="hall"), "study": Room(kind="office")}
    rooms = {key: room for key, room in rooms.items() if key not in PLANS[scenario.plan].stand_ins}
    if scenario.plan == "house" and scenario.residents >= _RESIDENTS_FOR_A_CLOAKROOM:
        rooms["cloakroom"] = Room(kind="bathroom")

    sensors = _fitted_sensors(scenario, rooms, bedrooms)
    wanted = scenario.sensors or len(sensors)
    for extra, room in zip(range(wanted - len(sensors)), cycle(rooms)):
        sensors[f"{room}_motion_{extra // len(rooms) + 2}"] = Sensor(kind="motion", room=room)
    reports = "pulse" if scenario.pulse else "state"
    opens_on = {room: PLANS[scenario.plan].next_to(room) for room in rooms if room not in _PASSAGES}
    boxes = room_boxes(opens_on, [room for room in _PASSAGES if room in rooms])
    sensors = {
        key: sensor.model_copy(
            update={"reports": reports, "position": position_of(scenario, key, sensor, boxes[sensor.room or "hall"])}
        )
        for key, sensor in list(sensors.items())[:wanted]
    }
    if scenario.presence:
        sensors |= {f"phone_{key}": Sensor(kind="presence", owner=key) for key in scenario.keys}
    if scenario.vacuum and scenario.vacuum.entity:
        sensors["vacuum"] = Sensor(kind="vacuum")
    return Home(
        timezone=scenario.timezone,
        simulated=True,
        residents={key: Resident(name=key.capitalize()) for key in scenario.keys},
        pets=("cat",) * scenario.pet,
        rooms=rooms,
        sensors=sensors,
    )


def _fitted_sensors(scenario: Scenario, rooms: dict[str, Room], bedrooms: dict[str, str]) -> dict[str, Sensor]:
    usual, plan = _usual_sensors(rooms, bedrooms), PLANS[scenario.plan]
    doors = {f"{room}_door": Sensor(kind="door", room=room) for room in rooms if room.startswith(plan.shut)}
    match scenario.plan:
        case "house":
            return usual
        case "bungalow":
            return {key: each for key, each in usual.items() if each.kind == "motion" or each.object == "exit"} | doors
        case "flat":
            kept = ("front_door", "fridge_door", "kitchen_cupboard", "toilet", *(f"wardrobe_{k}" for k in bedrooms))
            return {key: usual[key] for key in kept} | doors | {"microwave": usual["stove"]}


def _usual_sensors(rooms: dict[str, Room], bedrooms: dict[str, str]) -> dict[str, Sensor]:
    """In the order in which a family would buy them."""
    motion = [(f"{room}_motion", Sensor(kind="motion", room=room)) for room in rooms]
    first = list(rooms).index("hall") + 1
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
