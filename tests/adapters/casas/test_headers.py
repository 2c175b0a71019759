"""A header's names decide what its columns mean, and a file that fits no known layout is refused."""

import bz2
import gzip
import lzma
import sqlite3
from contextlib import closing

import pytest

from kettleon.adapters import text_file
from kettleon.home.errors import InputError
from support.logs import read_log, said, utc

TEN = utc("2024-01-13 10:00")


def table(header, *rows):
    """In each row, @ stands for a time: a second apart from 10:00:00."""
    return header + "\n" + "".join(row.replace("@", f"2024-01-13 10:00:{n:02}") + "\n" for n, row in enumerate(rows))


def labelled(log):
    return [(label.resident, label.activity, label.start - TEN, label.end - TEN) for label in log.labels]


@pytest.mark.parametrize(
    ("header", "row", "labels"),
    [
        ("time,sensor,value,resident,activity", "@,M01,ON,mum,cooking", [("mum", "cooking")]),
        ("time,sensor,value,activity,resident", "@,M01,ON,Watching TV,Mum", [("mum", "watching_tv")]),
        ("Who;Label;Timestamp;State;Sensor ID", "Nan;nap;@;ON;M01", [("nan", "nap")]),
        ("time,sensor,value,task,resident", "@,M01,ON,3,1", [("r1", "task_3")]),
        ("time,sensor,value,task,resident", "@,M01,ON,3.0,1.0", [("r1", "task_3")]),
        ("date time sensor value task resident", "@ M01 ON 3 1", [("r1", "task_3")]),
        ("date time sensor value task", "@ M01 ON 3", [(None, "task_3")]),
        ("time,sensor,value,task", "@,M01,ON,3", [(None, "task_3")]),
        ("time,sensor,value,resident,activity", "@,M01,ON,R2,cook", [("r2", "cook")]),
        ("time,sensor,value,resident,activity", "@,M01,ON,NA,cook", [(None, "cook")]),
        ("time,sensor,value,resident,activity", "@,M01,ON,mum,", []),
        ("time,sensor,value,task1,resident1,task2,resident2", "@,M01,ON,3,1,4,2", [("r1", "task_3"), ("r2", "task_4")]),
        (",time,sensor,value,activity", "0,@,M01,ON,R1_cook", [("r1", "cook")]),
        ("Unnamed: 0,time,sensor,value,activity", "0,@,M01,ON,cook", [(None, "cook")]),
        ('"","time","sensor","value","activity"', '"1","@","M01","ON","cook"', [(None, "cook")]),
        ('"time" "sensor" "value" "activity"', '"1" "@" "M01" "ON" "cook"', [(None, "cook")]),
        ('"value,sensor,time,who,label"', '"ON,M01,@,mum,""a, b"""', [("mum", "a_b")]),
        ("| sensor | time | value | label |\n|---|---|---|---|", "| M01 | @ | ON | cook |", [(None, "cook")]),
        ("day,timestamp,sensor,value,label", "Saturday,@,M01,ON,cook", [(None, "cook")]),
        ("no,time,sensor,value,label,label_confidence", "#7,@,M01,ON,cook,0.9", [(None, "cook")]),
        ("time,sensor,value,", "@,M01,ON,R1_cook", [("r1", "cook")]),
        ("V1,V2,V3,V4", "@,M01,ON,cook", [(None, "cook")]),
        ("Sensor data by date and time", "@ M01 ON cook", [(None, "cook")]),
    ],
)
@pytest.mark.parametrize("block", [1, 1000])
def test_the_names_decide(tmp_path, monkeypatch, block, header, row, labels):
    monkeypatch.setattr(text_file, "_BLOCK", block)
    log = read_log(tmp_path, table(header, row, row), strict=True)
    assert said(log) == [("M01", "ON")] * 2
    assert labelled(log) == [(*label, 0, 1) for label in labels]


def test_marks_may_have_a_column_of_their_own(tmp_path):
    rows = "begin,cook,@,M01,ON,mum", ",,@,M01,OFF,", "end,cook,@,M01,ON,mum"
    log = read_log(tmp_path, table("mark,activity,time,sensor,value,resident", *rows), strict=True)
    assert labelled(log) == [("mum", "cook", 0, 2)]


@pytest.mark.parametrize("null", ["NA", "N/A", "#N/A", "NaN", "nan", "NULL", "None", "<NA>", "\\N", "-"])
@pytest.mark.parametrize(
    ("header", "row"),
    [("", "@ M01 ON {}"), ("", "@,M01,ON,{0},{0}"), ("time,sensor,value,label", "@,M01,ON,{}"),
     ("room,time,sensor,value,who,label", "{0},@,M01,ON,{0},{0}")],
)  # fmt: skip
def test_a_null_is_an_empty_cell(tmp_path, null, header, row):
    log = read_log(tmp_path, table(header, *[row.format(null)] * 2), strict=True)
    assert (said(log), log.annotations, log.rooms) == ([("M01", "ON")] * 2, [(), ()], {})


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("id,location,date-time", ["a1,Kitchen,@", "a1,Front Door,@"]),
        ("id,location,date-time", ["1,Kitchen,@", "2,Front Door,@"]),
        (",patient_id,location_name,date", ["0,a1,Kitchen,@", "1,a1,Front Door,@"]),
        ("id,location,date-time,Remarks", ["a1,Kitchen,@,checked", "a1,Front Door,@,"]),
        ("time;sensor", ["@;Kitchen", "@;Front Door"]),
    ],
)
def test_with_no_value_column_each_line_is_a_trigger(tmp_path, header, rows):
    assert said(read_log(tmp_path, table(header, *rows), strict=True)) == [("Kitchen", "ON"), ("Front Door", "ON")]


def test_columns_that_are_left_out_are_named(tmp_path):
    log = read_log(tmp_path, table("time,battery,sensor,state", "@,87,door,ON"))
    assert said(log) == [("door", "ON")]
    assert log.report.lines()[-1] == "  Columns left out: battery"


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("time,battery,contact,state", "@,87,true,ON"),
        ("time,battery,state", "@,87,ON"),
        ("time | zone | number | state", "@ | kitchen | 3 | ON"),
        ("time zone number state", "@ kitchen 3 ON"),
        ("time,temperature,humidity", "@,21,45"),
        ("when,fridge,kettle", "@,1,0"),
        ("id,location,time,value", "7,kitchen,@,ON"),
        ("time,sensor,level", "@,M01,OFF"),
        ("time,sensor,x", "@,M01,0"),
        ("start,duration,sensor,value", "@,12,M01,1"),
        ("", "@,87,true,ON"),
        ("", "@ | kitchen | 3 | closed"),
        ("", "@,87,front_door,ON"),
        ("", "@,21.5,45"),
        ("", "@,ON,OFF"),
        ("", "@,M01,ON,87"),
        ("", "@,M01,ON,mum,cooking"),
        ("", "@,@,M01,OFF"),
        ("", "@,M01"),
        ("", "7,@,M01,ON"),
    ],
)
def test_a_file_of_no_known_layout_is_refused_with_the_columns_needed(tmp_path, header, row):
    with pytest.raises(InputError, match="needs the columns time,sensor,value"):
        read_log(tmp_path, table(header, row, row))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (table("resident,activity,start,end", "mum,nap,@,@"), "give the file as --labels"),
        (table('"entity_id,state,last_changed"', '"sensor.a,on,@"'), "use `kettleon import`"),
        (table("last_changed;entity_id;state", "@;sensor.a;on"), "use `kettleon import`"),
        (table("time,sensor,sensor,value", "@,a,b,ON"), "two columns stand for 'sensor'"),
        (table("time,sensor,value,activity_r1,activity_r2", "@,a,ON,b,c"), "labels need the columns resident,activity"),
        (table("time,sensor,value,task1,task2", "@,a,ON,1,2"), "needs its own 'resident' column"),
        (table("id,location,time", "a1,hall,@", "a1,hall,@", "b2,hall,@"), "'id' holds 'a1' and 'b2'"),
        (table("house,time,sensor,value", "A,@,hall,ON", "B,@,hall,ON"), "'house' holds 'A' and 'B'"),
        (table("time,sensor,value", "@,1,0") + table("time,value,sensor", "@,0,1"), "line 3: a header with other"),
        (table("", "@ CET M01 ON"), "followed by a word such as CET"),
        (table("sensor,value,time", "M01,ON,@ CET"), "followed by a word such as CET"),
    ],
)
def test_a_refusal_names_its_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_log(tmp_path, content)


@pytest.mark.parametrize("row", ["@,,ON,,", "@,M01,,,1", '@,M01,ON,"dozed,cook', "NA,M01,ON,,", "@,M01"])
def test_a_row_that_does_not_fit_its_header_is_reported(tmp_path, row):
    log = read_log(tmp_path, table("time,sensor,value,notes,task", row, "@,M02,ON,,"))
    assert said(log) == [("M02", "ON")]
    assert log.report.counts["rejected"] == 1


def test_files_that_were_joined_may_repeat_their_header(tmp_path):
    content = table("sensor,value,time", "M01,ON,@") + table("sensor,value,time", "M02,ON,@")
    assert said(read_log(tmp_path, content, strict=True)) == [("M01", "ON"), ("M02", "ON")]


def test_a_database_is_pointed_to_import(tmp_path):
    with closing(sqlite3.connect(tmp_path / "recorder.db")) as recorder:
        recorder.execute("CREATE TABLE states (state)")
    content = (tmp_path / "recorder.db").read_bytes()
    for saved in (content, gzip.compress(content)):
        with pytest.raises(InputError, match=r"is a database; .* use `kettleon import`"):
            read_log(tmp_path, saved)


@pytest.mark.parametrize(
    ("content", "message"),
    [(bz2.compress(b"a log"), "an archive"), (lzma.compress(b"a log"), "an archive"), (b"PK\3\4\x14", "a workbook"),
     (b"%PDF-1.7\n", "not a text file"), (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file")],
)  # fmt: skip
def test_other_binary_files_are_called_what_they_are(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_log(tmp_path, content)
