import gzip
from zoneinfo import ZoneInfo

import pytest

from kettleon.adapters.casas import read_logs
from kettleon.home.errors import InputError
from support.logs import each_second, read_log, said


@pytest.mark.parametrize(
    ("written", "meant"),
    [("OF", "OFF"), ("OFFF", "OFF"), ("OFF5cc", "OFF"), ("ON0", "ON"), ("ONc", "ON"), ("OPENv 2 2", "ON"),
     ("ONM026", "ON"), ("ONM026 ON", "ON"), ("CLOS", "OFF"), ("0.25F", 0.25)],
)  # fmt: skip
def test_a_damaged_value_with_one_meaning_is_repaired(tmp_path, written, meant):
    log = read_log(tmp_path, each_second(f"M01 {written}"))
    assert said(log) == [("M01", meant)]
    assert log.report.counts["repaired"] == 1


@pytest.mark.parametrize(
    "entry", ["M01 O", "M01 O 2 2", "M01 OFFICE", "M01", "M01 nan", "M01 1e999", "M\x1b[0m ON", ""]
)
def test_a_value_that_could_mean_anything_is_rejected(tmp_path, entry):
    log = read_log(tmp_path, each_second("M02 ON", entry))
    assert said(log) == [("M02", "ON")]
    assert log.report.counts["rejected"] == 1


def test_the_summary_accounts_for_every_line(tmp_path):
    lines = each_second("M01 ON", "M01 OF", "M01 O").splitlines()
    log = read_log(tmp_path, "\n".join(["Title", lines[0], *lines, "", "2024-02-30 10:00:00 M01 ON", "rubbish"]))
    assert log.report.lines() == [
        "Read 8 lines: 1 stored, 1 repaired, 1 duplicate, 3 rejected, 2 skipped.",
        "  1 rejected: no such date or time (line 7)",
        "  1 rejected: it does not begin with a date and time such as 2024-01-31 18:30:00 (line 8)",
        "  1 rejected: no sensor with a value such as ON, OFF, OPEN, CLOSE or a number (line 5)",
        "  1 repaired: a damaged value that can mean only one thing (line 4)",
        "  1 duplicate: the same event again (line 3)",
        "  1 skipped: a title, header or comment (line 1)",
    ]


def test_a_damaged_first_line_is_not_taken_for_a_title(tmp_path):
    assert read_log(tmp_path, "20x4-01-13 09:00:00 M01 ON\n" + each_second("M01 OFF")).report.counts["rejected"] == 1


def test_a_line_fused_to_the_next_gives_no_label(tmp_path):
    log = read_log(tmp_path, each_second("M01 ON Nap", "M01 OFF Nap", "M01 ON Nap").replace("\n", "", 1))
    assert log.annotations[0] == ()
    assert log.report.counts["repaired"] == 1


def test_strict_names_the_first_line_that_needs_repair(tmp_path):
    with pytest.raises(InputError, match=r"log.txt, line 2: a damaged value"):
        read_log(tmp_path, each_second("M01 ON", "M01 OF", "M01 O"), strict=True)


def test_events_of_one_instant_keep_their_order_and_only_straight_repeats_go(tmp_path):
    entries = ["M01 ON", "M02 ON", "M01 ON", "M01 OFF", "M01 ON", "T01 1", "T01 2", "T01 2"]
    log = read_log(tmp_path, "".join(f"2024-01-13 10:00:00 {entry}\n" for entry in entries))
    assert said(log) == [("M01", "ON"), ("M02", "ON"), ("M01", "OFF"), ("M01", "ON"), ("T01", 1), ("T01", 2)]


@pytest.mark.parametrize("date", ["1970-01-01", "2099-12-31", "0001-01-01", "9999-12-31", "2014-01-13", "2025-01-13"])
def test_one_line_far_from_the_rest_is_rejected(tmp_path, date):
    log = read_log(tmp_path, each_second("M01 ON Nap begin", "M01 OFF") + f"{date} 00:00:00 M01 ON Nap end\n")
    assert len(log.events) == 2
    assert not log.labels
    assert log.report.counts["rejected"] == 1


def test_two_recordings_a_year_apart_are_both_kept(tmp_path):
    winter = each_second(*["M01 ON", "M01 OFF"] * 10)
    assert len(read_log(tmp_path, winter * 2 + winter.replace("2024", "2025")).events) == 40


def test_several_files_are_merged_and_named_in_the_summary(tmp_path):
    first, second = tmp_path / "a.txt", tmp_path / "b.txt"
    first.write_text("2024-01-14 10:00:00 M01 OFF")
    second.write_text(each_second("m01 ON", "m01 O"))
    log = read_logs([first, second], ZoneInfo("UTC"))
    assert said(log) == [("M01", "ON"), ("M01", "OFF")]
    assert log.report.lines()[1].endswith("(line b.txt:2)")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\n \n", "is empty"),
        ("entity_id,state,last_changed\nbinary_sensor.a,on,2024-01-13T10:00:00Z", "use `kettleon import`"),
        ("1/13/24 10:00 M01 ON", "line 1: its year has two digits, which needs --date-order"),
        ("2024-01-13 15:22.4 M01 ON", "line 1: it does not begin with a date"),  # a spreadsheet's minutes and seconds
        (each_second("M01 ON").encode("utf-16"), "not utf-8 text.* --encoding utf-16"),
        (b"PK\x03\x04\x14\0\0\0\x08\0", "unpack it"),
        (gzip.compress(each_second("M01 ON").encode(), mtime=0)[:-9], "unfinished gzip"),
    ],
)
def test_a_file_that_gives_no_event_is_refused_with_the_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_log(tmp_path, content)


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    for path, cause in ((tmp_path / "none.txt", "No such file"), (tmp_path, "Is a directory")):
        with pytest.raises(InputError, match=cause):
            read_logs([path], ZoneInfo("UTC"))
