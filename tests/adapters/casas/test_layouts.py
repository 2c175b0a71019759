import gzip
import re
from pathlib import Path

import pytest

from kettleon.adapters import text_file
from kettleon.home.events import Event, State
from support.logs import each_second, read_log, said, utc

CLEAN = "2024-01-13 07:15:16.5 M35 ON\n2024-01-13 07:15:21 T01 21.5\n2024-01-14 17:00:00.000001 D01 CLOSE\n"
EVENTS = [
    Event(utc("2024-01-13 07:15:16.5"), "M35", State.ON),
    Event(utc("2024-01-13 07:15:21"), "T01", State.READING, 21.5),
    Event(utc("2024-01-14 17:00:00.000001"), "D01", State.OFF),
]
CELLS = [line.split() for line in CLEAN.splitlines()]


def table(template, header=""):
    return header + "".join(template.format(*cells) + "\n" for cells in CELLS)


SAVED = {
    "as it is": CLEAN,
    "tabs, with one trailing": table("{} {}\t{}\t{}\t"),
    "commas": table("{},{},{},{}"),
    "commas and spaces": table("{}, {}, {}, {}"),
    "semicolons and decimal commas": table("{};{};{};{}").replace(".", ","),
    "quotes": table('"{}","{}","{}","{}"'),
    "padding": table("  {}   {}   {}    {}  "),
    "lower-case values": CLEAN.replace("ON", "on").replace("CLOSE", "Close"),
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "blank lines": CLEAN.replace("\n", "\n\n,,,\n"),
    "title and header": "Flat 2, exported 2024-02-01 10:00\n\nDate Time Sensor Value\n" + CLEAN,
    "columns moved and added": table("{3},7,{2},{0} {1},checked", "State,Row,Sensor ID,Timestamp,Notes\n"),
    "reversed": "\n".join(reversed(CLEAN.splitlines())),
    "gzip": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_however_a_log_was_saved_it_gives_the_same_events(tmp_path, content):
    log = read_log(tmp_path, content, strict=True)
    assert log.events.rows() == EVENTS
    assert not log.labels


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_where_blocks_are_cut_changes_nothing(tmp_path, content, monkeypatch):
    monkeypatch.setattr(text_file, "_BLOCK", 1)
    assert read_log(tmp_path, content, strict=True).events.rows() == EVENTS


def test_a_sensor_keeps_its_first_spelling_whatever_the_letter_case(tmp_path):
    assert said(read_log(tmp_path, each_second("Hall ON", "HALL OFF"))) == [("Hall", "ON"), ("Hall", "OFF")]


def test_an_item_is_in_use_while_it_is_absent(tmp_path):
    assert said(read_log(tmp_path, each_second("I01 ABSENT", "I01 PRESENT"))) == [("I01", "ON"), ("I01", "OFF")]


def test_a_room_may_come_before_the_sensor_or_after_its_id(tmp_path):
    log = read_log(tmp_path, each_second("Bedroom Bed ON Sleep", "M021 Kitchen Stove OFF Cook", "Office LS01 40 Work"))
    assert said(log) == [("Bed", "ON"), ("M021", "OFF"), ("LS01", 40)]
    assert log.rooms == {"Bed": "Bedroom", "M021": "Kitchen", "LS01": "Office"}


def test_a_name_used_in_two_rooms_is_two_sensors(tmp_path):
    log = read_log(tmp_path, each_second("Kitchen Sink ON", "Bathroom Sink ON"))
    assert said(log) == [("Kitchen_Sink", "ON"), ("Bathroom_Sink", "ON")]


def test_a_cell_may_hold_a_name_with_spaces(tmp_path):
    assert said(read_log(tmp_path, "2024-01-13,10:00:00,Zoë's front door,OPEN")) == [("Zoë's front door", "ON")]


def test_a_number_after_the_time_in_a_csv_is_the_sensor_and_not_a_fraction(tmp_path):
    assert read_log(tmp_path, "2024-01-13,10:00:00,12,ON").events.rows() == [
        Event(utc("2024-01-13 10:00"), "12", State.ON)
    ]


def test_progress_rises_to_one(tmp_path, monkeypatch):
    monkeypatch.setattr(text_file, "_BLOCK", 10_000)
    shares = []
    read_log(tmp_path, CLEAN * 1000, progress=shares.append)
    assert len(shares) > 3
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_the_manuals_example_lines_give_events(tmp_path):
    lines = re.findall(r"\| `(2024-01-13.*?)` \|", (Path(__file__).parents[3] / "docs/inputs.md").read_text())
    assert len(lines) == 6
    assert [said(read_log(tmp_path, line))[0][1] for line in lines] == ["ON"] * 6
