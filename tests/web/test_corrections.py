import re

import pytest

from kettleon.home.clock import HOUR
from kettleon.home.config import Resident
from kettleon.store.estimates import episode_rows
from kettleon.store.labels import read_labels
from support.page import CLOCK, SCENARIO

START, END = SCENARIO.time(3, 12), SCENARIO.time(3, 12.5)
SPAN = {"resident": "dad", "start": START, "end": END}


def undo_code(reply):
    return re.search(r'name="undo" value="([\d.]+)"', reply.text)[1]


def test_a_correction_shows_at_once_and_trains_the_next_model(site):
    reply = site.post("correct", **SPAN, activity="Watching TV", learn="on", date="2024-01-11")
    assert "Watching TV, 12:00 to 12:30" in reply.text
    assert site.activity_at("dad", START + 90) == "watching_tv"
    assert site.write(read_labels, CLOCK + 60) == [("dad", "watching_tv", START, END)]


def test_undo_takes_back_both_halves_of_a_change_of_person(site):
    before = site.rows("SELECT * FROM activities ORDER BY started_at, resident")
    reply = site.post("correct", **SPAN, activity="cooking", really="mum")
    assert [site.activity_at(who, START + 90) for who in ("mum", "dad")] == ["cooking", "unknown"]
    site.post("undo", undo=undo_code(reply))
    assert site.rows("SELECT * FROM activities ORDER BY started_at, resident") == before


def test_typed_times_are_the_homes(site):
    site.post("correct", **SPAN, activity="nap", typed_start="2024-01-11T12:00", typed_end="2024-01-11T14:15")
    assert site.rows("SELECT local_start, local_end FROM labels") == [("2024-01-11 12:00:00", "2024-01-11 14:15:00")]


def test_a_correction_of_the_present_shows_on_now_and_does_not_reach_into_the_future(site):
    reply = site.post("correct", resident="mum", start=CLOCK - 600, end=CLOCK + HOUR, activity="knitting", back="now")
    assert "<strong>Knitting</strong>" in reply.text
    assert site.rows("SELECT unixepoch(ended_at) FROM labels") == [(CLOCK + 60,)]


@pytest.mark.parametrize(
    "slip",
    [{"resident": "nobody"}, {"end": START - 1}, {"start": "nan"}, {"start": 1e9}, {"activity": " "},
     {"activity": "x" * 300}, {"start": CLOCK + HOUR, "end": CLOCK + 2 * HOUR}, {"date": "soon"}],
)  # fmt: skip
def test_a_bad_correction_is_refused_and_stores_nothing(site, slip):
    assert site.post("correct", **{**SPAN, "activity": "cooking", **slip}).status_code == 400
    assert site.rows("SELECT * FROM labels") == []


def test_a_question_goes_once_answered_and_returns_on_undo(site):
    site.ask("dad", "cooking", START, END)
    assert "Was Dad cooking from 12:00 to 12:30 yesterday?" in site.get("").text
    reply = site.post("correct", **SPAN, activity="cooking", back="now")
    assert "Was Dad cooking" not in reply.text
    assert "Was Dad cooking" in site.post("undo", undo=undo_code(reply), back="now").text


def test_a_skipped_question_makes_no_label(site):
    site.ask("dad", "cooking", START, END)
    assert "Was Dad cooking" not in site.post("skip", **SPAN).text
    assert site.rows("SELECT * FROM labels") == []


def test_only_a_few_recent_questions_are_asked(site):
    for hours in (2, 3, 4, 5):
        site.ask("mum", "eating", CLOCK - hours * HOUR, CLOCK - hours * HOUR + 600)
    assert site.get("").text.count("Was Mum eating") == 3
    site.write(lambda connection: connection.exec_driver_sql("DELETE FROM question_rows"))
    site.ask("mum", "eating", CLOCK - 72 * HOUR, CLOCK - 71 * HOUR)
    assert "Was Mum eating" not in site.get("").text


def test_something_new_is_shown_and_can_be_named(site):
    site.insert(episode_rows, kind="novel", started_at=START, ended_at=END)
    assert "Something new happened yesterday, 12:00" in site.get("").text
    address = re.search(r'href="([^"#]+)#why">Name it for Dad', site.get("routines").text)[1]
    assert "12:00 to 12:30" in site.get(address.replace("&amp;", "&")).text.split('id="why"')[1]


def test_the_days_of_someone_who_has_moved_out_can_still_be_read(site):
    site.redescribe(residents={"mum": Resident(name="Mum")}, rooms={}, sensors={})
    text = site.get("day", **SPAN).text
    assert 'aria-label="Dad"' in text
    assert "Dad has moved out" in text
    assert 'action="correct"' not in text
