"""Tables with a start and an end on each line."""

import pytest

from kettleon.adapters import text_file
from kettleon.home.errors import InputError
from support.logs import read_log, said, utc

HEADER = "start,end,sensor,value\n"
ROWS = "2024-01-13 10:00:00,2024-01-13 10:05:00,7,1\n2024-01-13 10:01:00,2024-01-13 10:01:00,12,1\n"
EVENTS = [(0, "7", "ON"), (1, "12", "ON"), (1, "12", "OFF"), (5, "7", "OFF")]
SAVED = {
    "as it is": HEADER + ROWS,
    "with no header": ROWS,
    "with no header, in words": ROWS.replace(",1\n", ",ON\n").replace(",", " "),
    "with no values": "Start time,End time,Sensor\n" + ROWS.replace(",1\n", "\n"),
    "laid out for the eye": "Start time: when it fired\n\nSensors are:\n  [ 7]  'Kettle'\n\n"
    "Start time    \tEnd time    \tID\tVal\n----\t----\t--\t---\n" + ROWS.replace(",", "\t") + "Length: 2",
    "with spaces": "Start time  End time  ID  Val\n" + ROWS.replace(",", "  "),
    "with a date column": "sensor,date,to,from\n7,2024-01-13,10:05,10:00\n12,2024-01-13,10:01,10:01\n",
}


def timed(log, since="2024-01-13 10:00"):
    return [((time - utc(since)) / 60, *event) for time, event in zip(log.events.time, said(log), strict=True)]


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize("block", [1, 1000])
def test_each_line_gives_two_events(tmp_path, monkeypatch, block, content):
    monkeypatch.setattr(text_file, "_BLOCK", block)
    log = read_log(tmp_path, content, strict=True)
    assert timed(log) == EVENTS
    assert log.report.counts["stored"] == 2
    assert sum(log.report.counts.values()) == len(content.splitlines())


@pytest.mark.parametrize("end", ["2024-01-13 09:00:00", "soon", "2024-02-30 10:00:00"])
def test_a_spell_with_a_faulty_end_is_rejected_whole(tmp_path, end):
    content = HEADER + ROWS + f"2024-01-13 11:00:00,{end},7,1\n"
    assert timed(read_log(tmp_path, content)) == EVENTS
    with pytest.raises(InputError, match="line 4: "):
        read_log(tmp_path, content, strict=True)


@pytest.mark.parametrize(
    ("rest", "events"),
    [(",7,1", [(0, "7", "ON")]), ("2024-01-13 10:05,7,0", [(0, "7", "OFF")]),
     ("2024-01-13 10:05,7,1500", [(0, "7", 1500), (5, "7", "OFF")])],
)  # fmt: skip
def test_spells_that_still_last_are_off_or_hold_a_reading(tmp_path, rest, events):
    assert timed(read_log(tmp_path, f"{HEADER}2024-01-13 10:00,{rest}", strict=True)) == events


def test_overlapping_spells_are_not_taken_for_the_clocks_going_back(tmp_path):
    rows = "2024-10-27 01:10,2024-10-27 01:50,a,1\n2024-10-27 01:20,2024-10-27 01:05,b,1\n"
    assert timed(read_log(tmp_path, HEADER + rows, "Europe/London"), "2024-10-27") == [
        (10, "a", "ON"),
        (20, "b", "ON"),
        (50, "a", "OFF"),
        (65, "b", "OFF"),
    ]


def test_a_labelled_spell_gives_a_label(tmp_path):
    log = read_log(tmp_path, "start,end,sensor,who,activity\n2024-01-13 10:00,2024-01-13 10:05,bed,mum,nap")
    assert log.labels == [("mum", "nap", utc("2024-01-13 10:00"), utc("2024-01-13 10:05"))]
