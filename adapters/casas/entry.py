"""The grammar of what follows a line's time: a sensor, its value and any labels."""

from __future__ import annotations

import math
import re
from functools import lru_cache
from typing import NamedTuple

from ...home.events import State
from ...home.limits import MAX_NAME_LENGTH
from ...home.spelling import is_printable
from ..csv_table import DELIMITERS, cells_of
from ..text_file import NOT_TEXT
from .report import Remark

CASAS_ID = re.compile(r"(?P<family>[A-Z]{1,5})\d{1,3}(-[A-Z])?", re.IGNORECASE)

# An item is in use while it is ABSENT from its shelf.
_CASAS_WORDS = {"ON": State.ON, "OPEN": State.ON, "ABSENT": State.ON, "START": State.ON}
_CASAS_WORDS |= {"OFF": State.OFF, "CLOSE": State.OFF, "PRESENT": State.OFF, "STOP": State.OFF}
_WORDS = _CASAS_WORDS | dict.fromkeys(("OPENED", "TRUE", "DETECTED", "HOME"), State.ON)
_WORDS |= dict.fromkeys(("CLOSED", "END", "FALSE", "CLEAR", "NOT_HOME"), State.OFF)
_WORDS |= dict.fromkeys(("UNAVAILABLE", "UNKNOWN"), State.UNAVAILABLE)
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


class Entry(NamedTuple):
    remark: Remark
    room: str = ""
    sensor: str = ""
    state: State = State.UNAVAILABLE
    reading: float = math.nan
    note: Note = Note()


def parse_entry(text: str) -> Entry:
    if NOT_TEXT.search(text):
        return Entry(Remark.NOT_TEXT)
    cells = _cells(text)
    for place in range(1, min(len(cells), 4)):
        word, *after = cells[place].split()
        if (value := _value(word.upper())) and (names := _room_and_sensor(cells[:place])):
            state, reading, remark = value
            note, note_remark = _note(" ".join([*after, *cells[place + 1 :]]))
            return Entry(max(remark, note_remark), *names, state, reading, note)
    # The value is lost, but a mark after it still bounds a label.
    return Entry(Remark.NO_VALUE, note=Note(marks=_note(" ".join(cells[2:]))[0].marks))


def _cells(text: str) -> list[str]:
    """Whatever parts the time from the sensor also parts the rest."""
    text = text.lstrip("\"'").lstrip(" ")
    cells = cells_of(text, text[0]) if text and text[0] in DELIMITERS else [text]
    cells = [cell for cell in (cell.strip().strip("\"'").strip() for cell in cells) if cell]
    return re.findall(r"""[^\s"]+""", cells[0].rstrip(",;")) if len(cells) == 1 else cells


def _room_and_sensor(names: list[str]) -> tuple[str, str] | None:
    """From `sensor`, `room sensor` or `M021 room place`."""
    if max(map(len, names)) > MAX_NAME_LENGTH or not is_printable("".join(names)):
        return None
    if len(names) == 1:
        return "", names[0]
    if CASAS_ID.fullmatch(names[0]) and not CASAS_ID.fullmatch(names[1]):
        return (names[1], names[0]) if len(names) == 3 and all(map(_PLACE.match, names[1:])) else None
    return (
        (names[0], names[1]) if len(names) == 2 and (_PLACE.match(names[1]) or CASAS_ID.fullmatch(names[1])) else None
    )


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


@lru_cache(maxsize=1024)
def _note(text: str) -> tuple[Note, Remark]:
    words = re.findall(r"""[^\s="',;]+""", text.lower())
    if not words:
        return Note(), Remark.CLEAN
    if (
        len(text) > MAX_NAME_LENGTH
        or _FUSED_LINE.search(text)
        or (len(words) == 1 and words[0].upper() in _CASAS_WORDS)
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
