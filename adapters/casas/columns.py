"""What the names in a log's header say that its columns hold."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ...home.errors import InputError
from ...home.spelling import listed
from ..csv_table import column_name, column_names

NEEDED = "a log needs the columns time,sensor,value, or start,end,sensor,value, or for triggers only time,sensor"
TIMES = ("date", "time", "start", "end")

_COLUMNS = {
    "date": ("day",),
    "time": ("timestamp", "time_stamp", "datetime", "date_time", "date_and_time", "ts", "event_time", "local_time"),
    "start": ("start_time", "starttime", "started_at", "begin", "begin_time", "from"),
    "end": ("end_time", "endtime", "ended_at", "stop", "stop_time", "to"),
    "room": ("location", "location_name", "room_name", "area", "zone"),
    "sensor": ("sensor_id", "sensorid", "sensor_name", "sensorname"),
    "value": ("state", "message", "sensor_value", "sensor_state", "sensor_status", "reading", "status", "val"),
    "resident": ("resident_id", "residentid", "resident_name", "person", "who", "occupant"),
    "activity": ("label", "labels", "task", "task_id", "taskid", "activity_label", "activity_name"),
    "mark": ("marker", "begin_end"),
    "home": ("home_id", "house", "house_id", "household", "household_id", "patient_id"),
    "id": (),
    "row": ("index", "unnamed_0", "x", "1", "no"),  # as pandas, R and people title the row numbers
}
# Names that often mean something else, and so count only where no column has a better one.
_LAST_RESORTS = {
    "sensor": ("entity_id", "entity", "device", "device_id", "device_name", "name"),
    "value": ("event",),
    "activity": ("annotation", "activity_id"),
    "mark": ("annotation",),
}
_KNOWN = {*_COLUMNS, *(name for table in (_COLUMNS, _LAST_RESORTS) for names in table.values() for name in names)}
_NUMBERED = re.compile(r"^(resident|task|activity|label)(?:_?id)?_?\d$")  # one pair for each resident
_REMARKS = re.compile("(note|remark|comment)s?")
_LIKE_A_LABEL = re.compile("activit|label|task|annotation")


def count_known(titles: Sequence[str]) -> int:
    return sum(column_name(title) in _KNOWN for title in titles)


def read_columns(titles: Sequence[str]) -> list[str]:
    """What each column holds, as a key of `_COLUMNS`; "" for one to leave out. Raises if they make no known layout."""
    words = [_NUMBERED.sub(r"\1", column_name(title)) for title in titles]
    if "state" in words and {"last_changed", "last_updated"} & {*words}:
        raise InputError("this is Home Assistant's history; use `kettleon import`")
    columns = _by_name(words)
    unknown = [title for title, word, column in zip(titles, words, columns, strict=True) if word and not column]
    unknown = [title for title in unknown if not _REMARKS.fullmatch(column_name(title))]
    if "time" in columns or not {"start", "end"} <= {*columns}:
        unused = {"start": "mark" if "begin" in words else "", "end": ""}
        columns = [unused.get(column, column) for column in columns]
    if "sensor" not in columns and (stand_in := _stand_in_for_sensor(columns, unknown)):
        columns[columns.index(stand_in)] = "sensor"
    _check_complete(columns, titles, unknown)
    return columns


def _by_name(words: list[str]) -> list[str]:
    columns = [name if name in _COLUMNS else "" for name in column_names(words, _COLUMNS)]
    for place, column in enumerate(columns):
        if column == "row" and any(word and not word.startswith("unnamed") for word in words[:place]):
            columns[place] = ""  # row numbers come first
        elif column and column in columns[:place]:
            if words[place] not in words[:place]:
                columns[place] = ""  # as with sensor_id and sensor_name: the first counts
            elif column not in ("resident", "activity", "row"):
                raise InputError(f"two columns stand for '{column}'; rename one")
    for column, names in _LAST_RESORTS.items():
        places = [words.index(name) for name in names if name in words and not columns[words.index(name)]]
        if places and column not in columns:
            columns[places[0]] = column
    return columns


def _stand_in_for_sensor(columns: list[str], unknown: list[str]) -> str | None:
    """An `id` that comes first is that of the row or the home. A place is the sensor only if nothing else can be."""
    if "id" in columns[1:] and ("value" in columns or "room" not in columns):
        return "id"
    if "room" in columns and "start" not in columns and not unknown and not {"id", "value"} <= {*columns}:
        return "room"
    return None


def _check_complete(columns: list[str], titles: Sequence[str], unknown: list[str]) -> None:
    if "sensor" not in columns and {"activity", "start", "end"} <= {*columns}:
        raise InputError("these are labels, not sensor events; give the file as --labels, beside a log")
    found = {"time": bool({*TIMES} & {*columns}), "sensor": "sensor" in columns}
    found["value"] = "value" in columns or not unknown  # or else one of them may hold the value
    if missing := [column for column, is_there in found.items() if not is_there]:
        raise InputError(f"no column '{missing[0]}' among {_shown(titles)}; {NEEDED}")
    activities, residents = columns.count("activity"), columns.count("resident")
    if not activities and (alike := [title for title in unknown if _LIKE_A_LABEL.search(title.casefold())]):
        raise InputError(f"cannot tell what {_shown(alike)} holds; labels need the columns resident,activity")
    if activities and activities != max(residents, 1):
        raise InputError("each 'activity' column needs its own 'resident' column, and the other way round")


def _shown(titles: Sequence[str]) -> str:
    return listed(repr(title[:40]) for title in titles if title)
