"""The settings of the home itself: its name, its residents and rooms, and how Home Assistant is reached."""

from __future__ import annotations

from dataclasses import replace

from ...home.config import Resident, Room, RoomKind
from ...home.errors import SettingError
from ...home.phrases import capital, count, listed
from ...home.settings import USUAL_URL
from .context import Entries, Row, SettingsView
from .forms import Answers, Field, Fields, Form, find, put
from .installation import Values

ROOM_KINDS: dict[RoomKind, str] = {
    "bedroom": "Bedroom",
    "bathroom": "Bathroom or toilet",
    "kitchen": "Kitchen",
    "living": "Living or dining room",
    "hall": "Hall, stairs or landing",
    "office": "Study or office",
    "other": "Another kind of room",
}


def connection(ctx: SettingsView) -> Form:
    settings = ctx.config.home_assistant
    how = "In Home Assistant, open an administrator's profile, then Security, and make a long-lived access token."
    hint = f"One is set, and is not shown again. {how}" if settings else how
    fields = [
        Fields(settings, "home_assistant")("url", "Its address", required=True, suggested=[USUAL_URL]),
        Field("token", "Access token", "secret", hint=hint, required=not settings),
    ]

    def finish(values: Values, changed: Answers) -> str | None:
        if "url" in changed and "token" not in changed:  # or the saved one could be sent to any address
            raise SettingError("a new address needs its token", "token")
        return changed["token"][0] if "token" in changed else None

    return Form("Home Assistant", fields, "Kettleon reads the home's sensors from Home Assistant.", finish)


def home(ctx: SettingsView) -> Form:
    field = Fields(ctx.config)
    fields = [
        _name(field),
        field("address", "Address", hint="An urgent alert gives it, for whoever has to send help."),
        field("phone", "The home's phone number"),
        _pets(field),
        field("timezone", "Time zone", required=True, hint="Such as Europe/London."),
    ]
    return Form("The home", fields)


def household(ctx: SettingsView) -> Form:
    """The set-up's short way to what `home` and `RESIDENTS` hold."""
    field, found, config = Fields(ctx.config), ctx.need_found(), ctx.config
    names = {config.resident_name(key): key for key in config.residents}
    hint = "With commas between, such as: Mum, Dad"
    fields = [
        Field("residents", "What do you call them?", "words", list(names), hint=hint, required=True),
        _pets(field),
        replace(_name(field), suggested=[found.home_name] if found.home_name else None),
    ]

    def finish(values: Values, changed: Answers) -> None:
        values.setdefault("timezone", found.time_zone)
        for name in names.keys() - changed.get("residents", names):
            _disown(ctx, values, names[name])
            del values["residents"][names[name]]
        ctx.installation.add_residents(values, changed.get("residents", ()))

    return Form("Who lives here?", fields, finish=finish)


def _name(field: Fields) -> Field:
    return field("name", "The home's name", hint="Every message carries it, such as Elm Road.")


def _pets(field: Fields) -> Field:
    return field("pets", "Pets that walk about", "words", hint="Such as: cat, dog. Leave it empty for none.")


def _name_resident(ctx: SettingsView, values: Values, changed: Answers) -> None:
    others = [ctx.config.resident_name(key).casefold() for key in ctx.config.residents if key != ctx.key]
    if "name" in changed and changed["name"][0].casefold() in others:
        raise SettingError("another resident has this name; add a surname or an initial", "name")
    if not ctx.key:
        ctx.installation.add_residents(values, [values["residents"].pop("")["name"]])


def _move_out(ctx: SettingsView, values: Values) -> None:
    if len(ctx.config.residents) == 1:
        raise SettingError("a home needs a resident, so add the next one first")
    _disown(ctx, values, ctx.key or "")


def _disown(ctx: SettingsView, values: Values, resident: str) -> None:
    for name, target, (*keys, field) in ctx.config.references():
        if (name, target) == (resident, "residents"):
            if field == "resident" or find(values, keys).get("kind") == "presence":  # of no use to anyone else
                put(values, keys, None)
            else:
                put(values, (*keys, field), None)


def _resident_row(ctx: SettingsView, key: str) -> Row:
    own = [
        ctx.config.sensor_name(each) for each, sensor in ctx.config.sensors.items() if ctx.config.owner(sensor) == key
    ]
    return Row(ctx.config.resident_name(key), f"{count(len(own), 'sensor')} of their own")


RESIDENTS = Entries(
    title="Residents",
    intro="For a stay in hospital or a holiday, mark them as away on Now instead of removing them.",
    noun="a resident",
    keys=("residents",),
    model=Resident,
    row=_resident_row,
    fields=lambda ctx, field: [field("name", "Name", required=True, suggested=[ctx.key] if ctx.key else None)],
    finish=_name_resident,
    removal="They are taken to have moved out, and their past is kept. Their rooms and sensors become shared. Their"
    " phone or tag, and the visits and rules that are for them, are removed.",
    before_removal=_move_out,
    links={"whose": "Whose bed and room is whose"},
)


def _room_row(ctx: SettingsView, key: str) -> Row:
    room, sensors = ctx.config.rooms[key], sum(sensor.room == key for sensor in ctx.config.sensors.values())
    whose = f", {ctx.config.resident_name(room.owner)}'s own" if room.owner else ""
    return Row(capital(ctx.config.room_name(key)), f"{ROOM_KINDS[room.kind]}{whose}, with {count(sensors, 'sensor')}")


def _room_fields(ctx: SettingsView, field: Fields) -> list[Field]:
    return [
        field("name", "Name", required=True, suggested=[capital(ctx.config.room_name(ctx.key))] if ctx.key else None),
        field("kind", "Kind of room", "select", choices=ROOM_KINDS),
        field("owner", "Whose it is", "select", choices=ctx.resident_choices("Shared")),
    ]


def _name_room(ctx: SettingsView, values: Values, changed: Answers) -> None:
    if not ctx.key:
        ROOMS.rename(values, "", "_".join(changed["name"][0].lower().split()), blame="name")


def _empty_room(ctx: SettingsView, values: Values) -> None:
    if inside := [ctx.sensor_name(key) for key, sensor in ctx.config.sensors.items() if sensor.room == ctx.key]:
        raise SettingError(f"first move or remove its sensors: {listed(inside)}")


ROOMS = Entries(
    title="Rooms",
    intro="A room's kind tells Kettleon what people do there.",
    noun="a room",
    keys=("rooms",),
    model=Room,
    row=_room_row,
    fields=_room_fields,
    finish=_name_room,
    removal="Only a room with no sensors can be removed.",
    before_removal=_empty_room,
)
