"""The settings of the sensors: those in use, those that Home Assistant offers, and what only the family knows."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import get_args

from ...home.config import ALARM_NAMES, ObjectKind, Sensor, SensorKind
from ...home.errors import SettingError
from ...home.phrases import capital, listed
from ...home.roles import senses_hazards
from .context import Entries, Row, SettingsView, grouped
from .forms import TICKED, Answers, Field, Fields, Form, find, put
from .household import ROOM_KINDS
from .installation import LiveState, OfferedSensor, Values

KINDS: dict[SensorKind, str] = {
    "motion": "Movement",
    "door": "Door",
    "pressure": "Pressure mat",
    "item": "Something that is handled",
    "appliance": "Appliance",
    "presence": "Phone or tag",
    "vacuum": "Robot vacuum",
    "alarm": "Alarm",
    "temperature": "Thermometer",
}
_WORDS = {"exit": "a door that leads outside", "tv": "TV", **ALARM_NAMES}
OBJECTS = {each: capital(_WORDS.get(each) or each.replace("_", " ")) for each in get_args(ObjectKind)}
_STATE_WORDS = {
    "motion": {"on": "movement", "off": "still"},
    "door": {"on": "open", "off": "shut"},
    "pressure": {"on": "pressed", "off": "free"},
}
_DOUBTFUL = "Others, which are left out unless you tick them"
_OF_THE_DEVICE = ("reports", "threshold", "inverted", "unit")  # and not of the place where it is put


def state_in_words(sensor: Sensor, live: LiveState | None) -> str:
    if live is None or live.state is None:
        return "Not in Home Assistant"
    if live.state == "unavailable":
        return "Unavailable"
    state = {"on": "off", "off": "on"}.get(live.state, live.state) if sensor.inverted else live.state
    words = "ready" if sensor.reports == "pulse" else _STATE_WORDS.get(sensor.kind, {}).get(state, state)
    return capital(words.replace("_", " ")[:40]) + " (changed just now)" * live.has_just_changed


def _described(sensor: Sensor) -> str:
    return KINDS[sensor.kind] + (f": {OBJECTS[sensor.object]}" if sensor.object else "")


def _row(ctx: SettingsView, key: str) -> Row:
    sensor = ctx.config.sensors[key]
    room = [capital(ctx.config.room_name(sensor.room))] if sensor.room else []
    fault = ["It seems faulty; open it to replace it"] * (key in ctx.faulty)
    return Row(ctx.sensor_name(key), ". ".join([*room, _described(sensor), *fault]), key)


def _fields(ctx: SettingsView, field: Fields) -> list[Field]:
    sensor = ctx.config.sensors.get(ctx.key or "")
    entity = Field("key", "Entity id", required=True, hint="As in Home Assistant, such as binary_sensor.hall_motion.")
    fields = [
        *([] if sensor else [entity]),
        field("name", "Name", sensor=ctx.key, hint=ctx.key or ""),
        field("kind", "What it senses", "select", choices={"": "Choose…", **KINDS}, required=True),
        field("room", "Room", "select", choices=ctx.room_choices("None")),
        field("object", "What it is on", "select", choices={"": "Nothing in particular", **OBJECTS}),
        field("owner", "Whose it is", "select", choices=ctx.resident_choices("Shared")),
    ]
    if sensor and sensor.kind == "temperature":
        hint = f"In °{(sensor.unit or 'c')[0].upper()}. Leave it empty for the usual limit."
        limits = {"too_cold": "Too cold below", "too_hot": "Too hot above"}
        fields += [field(name, label, "number", hint=hint) for name, label in limits.items()]
    else:
        fields += grouped(
            "How it reports",
            field("reports", "It says", "select", choices={"state": "On and off", "pulse": "Only on"}),
            field("threshold", "In use above", "number", hint="Only for a meter, such as 100 for a kettle's watts."),
            field("inverted", "It says off when in use", "tick"),
        )
    if sensor and ctx.found and not ctx.installation.is_draft:
        offers = {key: each.name for key, each in ctx.found.sensors.items() if _can_replace(each.sensor, sensor)}
        hint = "The new sensor takes over this one's name, place and history."
        successor = Field(
            "successor", "Replace it with", "select", choices={"": "Nothing: keep it", **offers}, hint=hint
        )
        fields += grouped("A new device", successor) if offers else []
    return fields


def _finish(ctx: SettingsView, values: Values, changed: Answers) -> None:
    if "key" in changed and changed["key"][0].lower() not in ctx.installation.live_states(ctx.config):
        raise SettingError("Home Assistant has no such entity", "key")
    if "successor" in changed:
        _replace(ctx, values, ctx.key or "", changed["successor"][0], "successor")


def _can_replace(new: Sensor, old: Sensor) -> bool:
    return (new.kind, new.object) == (old.kind, old.object) or not (senses_hazards(new) or senses_hazards(old))


def _replace(ctx: SettingsView, values: Values, old: str, new: str, blame: str) -> None:
    offer, entry = ctx.need_found().sensors.get(new), find(values, ("sensors", old))
    if not (offer and entry and _can_replace(offer.sensor, ctx.config.sensors[old])):
        raise SettingError("one of the two sensors is no longer there to choose", blame)
    device = offer.sensor.model_dump(mode="json", exclude_defaults=True)
    for name in _OF_THE_DEVICE if offer.sensor.kind == entry["kind"] else _OF_THE_DEVICE[:2]:
        put(entry, (name,), device.get(name))
    entry["formerly"] = [*entry.get("formerly", ()), old]
    SENSORS.rename(values, old, new, blame)
    for rule in find(values, ("alerts", "missed")).values():
        rule["sensors"] = [new if key == old else key for key in rule["sensors"]]


def _check_unused(ctx: SettingsView, key: str, blame: str = "") -> None:
    if rules := [f"“{name}”" for name, rule in ctx.config.alerts.missed.items() if key in rule.sensors]:
        raise SettingError(f"it is needed for {listed(rules)}, under Things not to miss; change that first", blame)


SENSORS = Entries(
    title="Sensors",
    intro="Each shows what it says now. Walk past one, or open a door, to see which it is.",
    noun="a sensor by its id",
    keys=("sensors",),
    model=Sensor,
    row=_row,
    fields=_fields,
    finish=_finish,
    removal="Kettleon stops listening to it. What it has recorded is kept.",
    before_removal=lambda ctx, values: _check_unused(ctx, ctx.key or ""),
    links={"found": "Add from Home Assistant", "whose": "Outer doors, and whose things are whose"},
)


def offered(ctx: SettingsView) -> Form:
    """In the set-up it lists the sensors that are already taken too, so that a step back can undo it."""
    found, config, is_draft = ctx.need_found(), ctx.config, ctx.installation.is_draft
    rooms = ctx.room_choices("None") | {key: capital(room.name) for key, room in found.rooms.items()}
    by_room: dict[str, list[Field]] = {key: [] for key in [*list(rooms)[1:], ""]}
    doubtful: list[Field] = []
    for key, sensor in config.sensors.items() if is_draft else ():
        use = Field(f"use {key}", ctx.sensor_name(key), "tick", TICKED, hint=_described(sensor), sensor=key)
        by_room[sensor.room or ""].append(use)
    for key, offer in found.sensors.items():
        place = by_room[offer.sensor.room or ""] if offer.is_likely else doubtful
        place.extend(_offer_fields(ctx, key, offer, rooms))

    def finish(values: Values, changed: Answers) -> None:
        chosen = {}
        for key in config.sensors:
            if changed.get(f"use {key}") == []:
                _check_unused(ctx, key, f"use {key}")
                del values["sensors"][key]
        for key, offer in found.sensors.items():
            if old := changed.get(f"replaces {key}"):
                _replace(ctx, values, old[0], key, f"replaces {key}")
            elif changed.get(f"use {key}"):
                chosen[key] = changed.get(f"room {key}", [offer.sensor.room])[0]
        found.add_sensors(values, chosen)
        for key in find(values, ("rooms",)):
            if kind := changed.get(f"kind {key}"):
                put(values, ("rooms", key, "kind"), kind[0])
            elif key in found.rooms and not found.rooms[key].kind:
                raise SettingError("Kettleon cannot tell from its name, so choose one", f"kind {key}")
        if not values.get("sensors"):
            raise SettingError("tick at least one sensor")

    fields = [
        replace(each, group=rooms[key] if key else "In no room")
        for key, own in by_room.items()
        for each in (*(_kind_of_room(ctx, key, "Kind of room") if own and key else ()), *own)
    ]
    for key in (key for key in found.rooms if not by_room[key]):
        doubtful += _kind_of_room(ctx, key, f"Kind of room: {rooms[key]}")
    fields += grouped(_DOUBTFUL, *doubtful)
    intro = "Tick those that are indoors and tell of people. To see that they work, open the front door now."
    if not fields:
        intro = "Home Assistant has no further motion, door, pressure or appliance sensors. Add yours there first."
    return Form("Sensors in Home Assistant", fields, intro, finish, "settings?page=sensors", folded=_DOUBTFUL)


def _offer_fields(ctx: SettingsView, key: str, offer: OfferedSensor, rooms: Mapping[str, str]) -> Iterator[Field]:
    name, sensor, doubt, _ = offer
    described = ctx.config.sensors
    suggested = TICKED if not doubt and not described else None
    yield Field(
        f"use {key}", name, "tick", hint=f"{_described(sensor)}. {doubt or ''}", suggested=suggested, sensor=key
    )
    if not sensor.room and sensor.kind not in ("presence", "vacuum") and len(rooms) > 1:
        yield Field(f"room {key}", f"Room of {name}", "select", choices=rooms)
    if dead := [old for old in described if old in ctx.faulty and _can_replace(sensor, described[old])]:
        choices = {"": "Nothing"} | {old: ctx.sensor_name(old) for old in dead}
        yield Field(f"replaces {key}", f"{name} replaces", "select", choices=choices)


def _kind_of_room(ctx: SettingsView, key: str, label: str) -> list[Field]:
    if key in ctx.config.rooms and not ctx.installation.is_draft:
        return []
    kind = (ctx.config.rooms.get(key) or ctx.need_found().rooms[key]).kind
    choices = {**({} if kind else {"": "Choose…"}), **ROOM_KINDS}
    return [Field(f"kind {key}", label, "select", [kind] if kind else [], choices=choices)]


def whose(ctx: SettingsView) -> Form:
    exits, residents = ctx.installation.possible_exits(ctx.values), ctx.resident_choices("Shared")
    doors = [
        Field(f"exit {key}", ctx.sensor_name(key), "tick", TICKED * is_exit, sensor=key)
        for key, is_exit in exits.items()
    ]
    things = [
        Field(
            f"owner {section} {key}",
            capital(name),
            "select",
            [owner] if owner else [],
            (section, key, "owner"),
            residents,
            sensor=key if section == "sensors" else None,
        )
        for section, key, name, owner in ctx.installation.belongings(ctx.values)
    ]

    def finish(values: Values, changed: Answers) -> None:
        for key in exits:
            if f"exit {key}" in changed:
                put(values, ("sensors", key, "object"), changed[f"exit {key}"] and "exit")
        if ctx.installation.is_draft:
            ctx.need_found().settle_duplicates(values)

    fields = [*grouped("Which doors lead outside?", *doors), *grouped("Whose are these?", *things)]
    intro = "If you are unsure which is which, open the door or sit on the bed now, and see which one changes."
    return Form("Doors and beds", fields, intro if fields else "There is nothing to ask about these sensors.", finish)
