"""The grammar of what follows a line's time: a sensor, its value and any labels."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from ...home.events import State
from ...home.limits import MAX_NAME_LENGTH
from ...home.spelling import is_printable
from ..csv_table import DELIMITERS, cells_of, is_null, names_nobody
from ..text_file import NOT_TEXT
from .line_report import Remark

CASAS_ID = re.compile(r"(?P<family>[A-Z]{1,5})\d{1,3}(-[A-Z])?", re.IGNORECASE)
CLOCK = re.compile(r"(?<![\w:])\d\d?:\d\d(?::\d\d)?(?![\d:])|\dT\d\d:\d\d")

# An item is in use while it is ABSENT from its shelf.
_CASAS_WORDS = {"ON": State.ON, "OPEN": State.ON, "ABSENT": State.ON, "START": State.ON}
_CASAS_WORDS |= {"OFF": State.OFF, "CLOSE": State.OFF, "PRESENT": State.OFF, "STOP": State.OFF}
_WORDS = _CASAS_WORDS | dict.fromkeys(("OPENED", "TRUE", "DETECTED", "HOME"), State.ON)
_WORDS |= dict.fromkeys(("CLOSED", "END", "FALSE", "CLEAR", "NOT_HOME"), State.OFF)
_WORDS |= dict.fromkeys(("UNAVAILABLE", "UNKNOWN"), State.UNAVAILABLE)
_NEVER_LABELS = _WORDS.keys() - {"HOME", "UNKNOWN", "END"}
_ZONE = re.compile(r"[ECMP][SD]T|[CEW]ES?T|[BIJ]ST|A[CEW][SD]T|NZ[SD]T|MSK")
_NOT_A_NAME = re.compile(
    r"[-+]?\d+[.,]\d+|(?=.*\d{4})\d+[-/.]\w+[-/.]\d+([ T]\d+:.*)?|\d+:\d\d(:\d\d)?"
)  # a reading, a time
_WHOLE_NUMBER = re.compile(r"(\d{1,9})(?:\.0)?")  # pandas makes floats of a column with empty cells
_PLACE = re.compile(r"[^\W\d]{2}")
_LONGEST_VALUE = 40
_DEBRIS = re.compile(r".{1,2}|\w*\d\w*")  # as in ONc, OFF5cc and ONM026, but not OFFICE
_NUMBER = re.compile(r"(?P<number>[-+]?(\d+[.,]?\d*|[.,]\d+)(E[-+]?\d+)?)(?P<debris>°?[A-Z%]{1,3})?", re.ASCII)
_RESIDENT = re.compile(r"r(?P<number>\d{1,2})[_.](?P<activity>.+)")
_FUSED_LINE = re.compile(r"\d:\d\d:\d\d")  # where a line end was lost
_MARKS = {"begin": True, "end": False}
_MISSPELT_BEGIN = re.compile(r"(?!being)(beg..?|be.in|b.gin|begin.)")


class Tag(NamedTuple):
    resident: str | None  # None is the household
    activity: str


class Note(NamedTuple):
    """The labels at the end of a line."""

    marks: tuple[tuple[Tag, bool], ...] = ()  # what begins (True) or ends here
    tags: tuple[Tag, ...] = ()  # what this one event was part of


class LogEntry(NamedTuple):
    remark: Remark
    room: str = ""
    sensor: str = ""
    state: State = State.UNAVAILABLE
    reading: float = math.nan
    note: Note = Note()


def parse_entry(text: str) -> LogEntry:
    if NOT_TEXT.search(text):
        return LogEntry(Remark.NOT_TEXT)
    cells = _cells(text)
    if cells and _ZONE.fullmatch(cells[0]) and not (cells[1:] and _value(cells[1].upper())):
        return LogEntry(Remark.AFTER_TIME)
    for place in range(1, min(len(cells), 4)):
        word, *after = cells[place].split()
        if (value := _value(word.upper())) and (names := _room_and_sensor(cells[:place])):
            state, reading, remark = value
            labels = [cell for cell in (" ".join(after), *cells[place + 1 :]) if not is_null(cell)]
            if _is_misfit(*names, state, remark, labels):
                return LogEntry(Remark.MISFIT)
            note, note_remark = _note(" ".join(labels))
            if len(labels) > 1 and _is_delimited(text) and _may_be_two_columns(labels, note):
                note, note_remark = Note(), Remark.DAMAGED_NOTE
            return LogEntry(max(remark, note_remark), *names, state, reading, note)
    # The value is lost, but a mark after it still bounds a label.
    return LogEntry(Remark.NO_VALUE, note=Note(marks=_note(" ".join(cells[2:]))[0].marks))


def named_entry(columns: Sequence[str], cells: Sequence[str], more: Sequence[str]) -> LogEntry:
    """From cells whose `columns` a header names, and any `more` beyond them. With no value column, it is a trigger."""
    if NOT_TEXT.search("".join(cells)):
        return LogEntry(Remark.NOT_TEXT)
    said: dict[str, list[str]] = {column: [] for column in ("room", "sensor", "value", "resident", "activity", "mark")}
    for column, cell in zip_longest(columns, cells[: len(columns)], fillvalue=""):
        text = cell.strip().strip("\"'").strip()
        said[column].append("" if (names_nobody if column == "resident" else is_null)(text) else text)
    room, sensor = "".join(said["room"]), "".join(said["sensor"])
    word, *after = "".join(said["value"] or ["ON"]).split() or [""]
    state, reading, remark = _value(word.upper()) or (State.UNAVAILABLE, math.nan, Remark.NO_VALUE)
    if state is State.READING and len(after) == 1:  # its unit
        after, remark = [], Remark.DAMAGED_VALUE
    note, note_remark = _named_note(said["resident"], said["activity"], [*said["mark"], *after, *more])
    if not sensor or remark is Remark.NO_VALUE or not _are_names([room, sensor]):
        return LogEntry(Remark.NO_VALUE, note=Note(marks=note.marks))
    if _NOT_A_NAME.fullmatch(sensor) and ":" in sensor:
        return LogEntry(Remark.MISFIT)
    return LogEntry(max(remark, note_remark), room, sensor, state, reading, note)


def start_of_spell(entry: LogEntry) -> LogEntry:
    """In a table of spells, 1 and 0 are on and off."""
    if entry.state is State.READING and entry.reading in (0, 1):
        return entry._replace(state=State(int(entry.reading)), reading=math.nan)
    return entry


def end_of_spell(entry: LogEntry) -> LogEntry:
    """A spell of being off, or out of sight, ends with no event."""
    lasts = start_of_spell(entry).state in (State.ON, State.READING)
    note = Note(tags=entry.note.tags)
    return LogEntry(Remark.CLEAN, entry.room, entry.sensor if lasts else "", State.OFF, note=note)


def _is_misfit(room: str, sensor: str, state: State, remark: Remark, labels: list[str]) -> bool:
    """Signs that the columns are others than they were taken for."""
    if room.isdecimal() or is_null(sensor) or sensor.upper() in ("ON", "OFF", "TRUE", "FALSE"):
        return True
    if _NOT_A_NAME.fullmatch(sensor) or _NOT_A_NAME.fullmatch(room):
        return True
    second_value = bool(labels) and labels[0].upper() in _NEVER_LABELS and labels[-1].lower() not in _MARKS
    return second_value and remark is Remark.CLEAN and (state is State.READING or len(labels) == 1)


def _may_be_two_columns(cells: list[str], note: Note) -> bool:
    """With no header, `mum,cooking` may be a resident and an activity, or an activity and a remark."""
    tags = [*note.tags, *(tag for tag, _ in note.marks)]
    words = [cell for cell in cells if cell.lower() not in _MARKS]
    return len(words) > len(tags) > 0 and not all(tag.resident for tag in tags)


def _is_delimited(text: str) -> bool:
    return text.lstrip("\"'").lstrip(" ").startswith(tuple(DELIMITERS))


def _cells(text: str) -> list[str]:
    """Whatever parts the time from the sensor also parts the rest."""
    text = text.lstrip("\"'").lstrip(" ")
    cells = cells_of(text, text[0]) if _is_delimited(text) else [text]
    cells = [cell for cell in (cell.strip().strip("\"'").strip() for cell in cells) if cell]
    return re.findall(r"""[^\s"]+""", cells[0].rstrip(",;")) if len(cells) == 1 else cells


def _room_and_sensor(names: list[str]) -> tuple[str, str] | None:
    """From `sensor`, `room sensor` or `M021 room place`."""
    if not _are_names(names):
        return None
    if len(names) == 1:
        return "", names[0]
    if len(names) == 2 and is_null(names[0]):
        return "", names[1]
    if CASAS_ID.fullmatch(names[0]) and not CASAS_ID.fullmatch(names[1]):
        return (names[1], names[0]) if len(names) == 3 and all(map(_PLACE.match, names[1:])) else None
    return (
        (names[0], names[1]) if len(names) == 2 and (_PLACE.match(names[1]) or CASAS_ID.fullmatch(names[1])) else None
    )


def _are_names(names: list[str]) -> bool:
    return max(map(len, names)) <= MAX_NAME_LENGTH and is_printable("".join(names))


def _value(word: str) -> tuple[State, float, Remark] | None:
    if word in _WORDS:
        return _WORDS[word], math.nan, Remark.CLEAN
    if len(word) > _LONGEST_VALUE:
        return None
    if match := _NUMBER.fullmatch(word):
        reading = float(match["number"].replace(",", "."))
        remark = Remark.DAMAGED_VALUE if match["debris"] else Remark.CLEAN
        return (State.READING, reading, remark) if math.isfinite(reading) else None
    meanings = {
        state
        for whole, state in _CASAS_WORDS.items()
        if (len(word) > 1 and whole.startswith(word))
        or (word.startswith(whole) and _DEBRIS.fullmatch(word, len(whole)))
    }
    return (meanings.pop(), math.nan, Remark.DAMAGED_VALUE) if len(meanings) == 1 else None


def _named_note(residents: list[str], activities: list[str], ending: list[str]) -> tuple[Note, Remark]:
    """Each activity belongs to the resident of its own pair of columns. `ending` is what follows the last."""
    marks, tags, remark = [], [], Remark.CLEAN
    texts = [f"task_{int(match[1])}" if (match := _WHOLE_NUMBER.fullmatch(text)) else text for text in activities]
    ending = [{"start": "begin", "stop": "end"}.get(text.lower(), text) for text in ending]
    texts[-1:] = [" ".join([*texts[-1:], *ending]).strip()]
    for resident, text in zip_longest(map(_resident_key, residents), texts):
        note, note_remark = _note(text or "")
        named = {tag.resident for tag in (*note.tags, *(tag for tag, _ in note.marks))}
        if resident and (named - {None, resident} or not _are_names([resident])):
            note, note_remark = Note(), Remark.DAMAGED_NOTE
        marks += [(Tag(resident or tag.resident, tag.activity), begins) for tag, begins in note.marks]
        tags += [Tag(resident or tag.resident, tag.activity) for tag in note.tags]
        remark = max(remark, note_remark)
    return Note(tuple(marks), tuple(dict.fromkeys(tags))), remark


def _resident_key(text: str) -> str:
    number = _WHOLE_NUMBER.fullmatch(text.lower().removeprefix("r"))
    return f"r{int(number[1])}" if number else text.lower()


@lru_cache(maxsize=1024)
def _note(text: str) -> tuple[Note, Remark]:
    words = re.findall(r"""[^\s="',;]+""", text.lower())
    if all(map(is_null, words)):
        return Note(), Remark.CLEAN
    if (
        len(text) > MAX_NAME_LENGTH
        or _FUSED_LINE.search(text)
        or (len(words) == 1 and words[0].upper() in _NEVER_LABELS)
    ):
        return Note(), Remark.DAMAGED_NOTE
    if not words[0][0].isalpha():
        return _resident_task_pairs(words)
    marks, name, remark = [], [], Remark.CLEAN
    for word in words:
        if word not in _MARKS and not (name and _MISSPELT_BEGIN.fullmatch(word)):
            name.append(word)
            continue
        if word not in _MARKS or not name:
            remark = Remark.DAMAGED_MARK
        if name:
            marks.append((_tag(name), _MARKS.get(word, True)))
        name = []
    return Note(tuple(marks), (_tag(name),) if name else ()), remark


def _resident_task_pairs(words: list[str]) -> tuple[Note, Remark]:
    if len(words) % 2 or not all(word.isdecimal() for word in words):
        return Note(), Remark.DAMAGED_NOTE
    pairs = zip(words[::2], words[1::2], strict=True)
    return Note(
        tags=tuple(dict.fromkeys(Tag(f"r{int(who)}", f"task_{int(task)}") for who, task in pairs))
    ), Remark.CLEAN


def _tag(words: list[str]) -> Tag:
    name = "_".join(words)
    match = _RESIDENT.fullmatch(name)
    return Tag(f"r{int(match['number'])}", match["activity"]) if match else Tag(None, name)
