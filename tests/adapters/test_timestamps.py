from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from kettleon.adapters.dialect import Dialect
from kettleon.adapters.timestamps import parse_time
from kettleon.home.errors import InputError
from support.logs import read_log, utc

LONDON = ZoneInfo("Europe/London")


@pytest.mark.parametrize(
    "text",
    ["2024-07-13 18:05", "2024-07-13T18:05:00", "2024/7/13 18:05:00.000", "13.07.2024 18:05", "7/13/2024 6:05 PM",
     "13/07/2024, 6:05:00\N{NARROW NO-BREAK SPACE}pm", "13-Jul-2024 18:05", "Saturday, July 13th, 2024 18:05",
     "20240713 18:05", "2024-07-13T17:05:00Z", "2024-07-13 17:05 UTC", "2024-07-13 12:35:00-04:30",
     "2024-07-14 05:05:00 +1200", "2024-07-13 18:05:00.0000001", "1720890300", "1720890300.0", "1720890300000"],
)  # fmt: skip
def test_spellings_of_one_time(text):
    assert parse_time(text, LONDON) == utc("2024-07-13 17:05")


@pytest.mark.parametrize("text", ["2024-07-14", "2024-07-13 24:00", "2024-07-14 12:00 AM"])
def test_spellings_of_midnight(text):
    assert parse_time(text, LONDON) == utc("2024-07-13 23:00")


@pytest.mark.parametrize(
    "text",
    ["", "tomorrow", "2023-02-29", "2024-07-13 25:00", "2024-07-13 13:00 pm", "2024-07-13 18:05 EST", "13/07/24",
     "45486.75", "2024-07-13 18:05+25:00", "1970-01-01", "2099-01-01", "01/02/2024"],
)  # fmt: skip
def test_what_is_not_surely_a_time_is_refused(text):
    with pytest.raises(InputError):
        parse_time(text, LONDON)


@given(
    st.datetimes(datetime(1991, 1, 1), datetime(2079, 1, 1)),  # noqa: DTZ001
    st.sampled_from(
        ["Europe/London", "Pacific/Auckland", "Australia/Lord_Howe", "America/Sao_Paulo", "Asia/Kathmandu"]
    ),
)
def test_it_agrees_with_the_standard_library_to_the_bit(moment, zone):
    zone = ZoneInfo(zone)
    assume(zone.utcoffset(moment.replace(fold=0)) == zone.utcoffset(moment.replace(fold=1)))
    assert parse_time(str(moment), zone) == moment.replace(tzinfo=zone, fold=0).timestamp()


def dated(*dates):
    return "".join(f"{date} 10:00:00 M01 ON\n" for date in dates)


def days(log):
    return [f"{datetime.fromtimestamp(time, UTC):%m-%d}" for time in log.events.time]


def test_one_clear_date_settles_the_order_for_the_whole_file(tmp_path):
    assert days(read_log(tmp_path, dated("01/02/2024", "13/02/2024"))) == ["02-01", "02-13"]
    assert days(read_log(tmp_path, dated("01/02/2024", "01/13/2024"))) == ["01-02", "01-13"]


def test_an_ambiguous_date_is_never_guessed(tmp_path):
    with pytest.raises(InputError, match="line 2: the date is ambiguous, 2024-02-03 or 2024-03-02"):
        read_log(tmp_path, dated("02/02/2024", "03/02/2024"))
    with pytest.raises(InputError, match=r"line 1 has the day first but .*line 2 the month"):
        read_log(tmp_path, dated("13/02/2024", "02/14/2024"))


@pytest.mark.parametrize(
    ("order", "date", "meant"),
    [("dmy", "03/04/2024", "2024-04-03"), ("mdy", "03/04/2024", "2024-03-04"), ("mdy", "2024-04-03", "2024-04-03"),
     ("mdy", "3/4/24", "2024-03-04"), ("dmy", "03.04.99", "1999-04-03"), ("mdy", "3-Apr-24", "2024-04-03")],
)  # fmt: skip
def test_the_user_can_say_the_order_and_then_years_may_have_two_digits(tmp_path, order, date, meant):
    assert read_log(tmp_path, dated(date), dialect=Dialect(order)).events.time.tolist() == [utc(f"{meant} 10:00")]


def test_a_date_that_contradicts_the_users_order_is_refused(tmp_path):
    with pytest.raises(InputError, match="line 2 has the month first, but --date-order is dmy"):
        read_log(tmp_path, dated("02/12/2024", "02/13/2024"), dialect=Dialect("dmy"))


def test_a_typed_time_is_not_pointed_to_an_option_for_files():
    with pytest.raises(InputError, match=r"ambiguous.*; write it like 2024-01-31$"):
        parse_time("01/02/2024", LONDON)


def test_a_typed_time_that_the_clocks_leave_in_doubt_is_refused():
    with pytest.raises(InputError, match=r"twice; write 2024-10-27 01:30:00\+01:00 for .* 01:30:00\+00:00 for"):
        parse_time("2024-10-27 01:30", LONDON)
    with pytest.raises(InputError, match="the clocks skipped"):
        parse_time("2024-03-31 01:30", LONDON)
    assert parse_time("2024-10-27 01:30:00+00:00", LONDON) == utc("2024-10-27 01:30")
    assert parse_time("2024-09-08", ZoneInfo("America/Santiago")) == utc("2024-09-08 04:00")


def night(date, *clocks):
    return "".join(f"{date} {clock} M01 ON\n" for clock in clocks)


def test_the_hour_that_comes_twice_is_told_apart_by_the_step_back(tmp_path):
    content = night("2024-10-27", "00:50", "01:10", "01:50:02", "01:50:01", "01:20", "01:55", "02:05")
    log = read_log(tmp_path, content + night("2024-10-28", "01:30"), "Europe/London", strict=True)
    minutes = (log.events.time - utc("2024-10-27")) // 60
    assert minutes.tolist() == [-10, 10, 50, 50, 80, 115, 125, 25.5 * 60]


def test_times_that_the_clocks_leave_in_doubt_are_kept_and_reported(tmp_path):
    twice = read_log(tmp_path, night("2024-10-27", "01:30"), "Europe/London")
    never = read_log(tmp_path, night("2024-03-31", "01:30"), "Europe/London")
    assert (twice.events.time[0], never.events.time[0]) == (utc("2024-10-27 00:30"), utc("2024-03-31 01:30"))
    assert "twice" in twice.report.lines()[1]
    assert "time zone" in never.report.lines()[1]
