import re

import pytest

from support.cli import kettleon
from support.page import recorded_home
from support.pipeline import rows

NIGHT = ("2024-01-11 00:30", "2024-01-11 01:00")
CORRECTED = "SELECT resident, activity, correction_kind FROM activities WHERE correction ORDER BY started_at, resident"


@pytest.fixture
def database(tmp_path):
    return recorded_home(tmp_path)


def test_a_label_inside_its_span_confirms_it_and_says_how_to_shorten_it(database):
    said = kettleon("label", "mum", "In bed", *NIGHT, "--db", database)
    assert re.search(r"runs from 2024-01-10 2\d:\d\d to 2024-01-11 .* add --only", said.errors)
    assert rows(database, CORRECTED) == [("mum", "sleeping", "confirmed")]


def test_only_shortens_the_span_and_one_number_undoes_that(database):
    said = kettleon("label", "mum", "In bed", *NIGHT, "--only", "--db", database)
    assert not said.errors
    assert [activity for _, activity, _ in rows(database, CORRECTED)] == ["unknown", "sleeping", "unknown"]
    assert kettleon("label", "mum", "In bed", *NIGHT, "--only", "--db", database).output == said.output
    assert len(re.findall(r"^ *\d+ +mum +sleeping", kettleon("label", "--db", database).output, re.M)) == 1
    kettleon("label", "--undo", said.output.split()[-1], "--db", database)
    assert rows(database, CORRECTED) == []


def test_either_half_of_a_change_of_person_undoes_both(database):
    for half in ("mum", "dad"):
        kettleon("label", "mum", "cooking", *NIGHT, "--instead-of", "dad", "--db", database)
        [(number,)] = rows(database, "SELECT id FROM labels WHERE resident = ?", half)
        kettleon("label", "--undo", number, "--db", database)
        assert rows(database, CORRECTED) == []


def test_a_new_name_is_said_to_be_for_once_unless_it_is_to_be_learned(database):
    assert "for this once" in kettleon("label", "mum", "nurse visit", *NIGHT, "--db", database).errors
    assert not kettleon("label", "mum", "nurse visit", *NIGHT, "--learn", "--db", database).errors
