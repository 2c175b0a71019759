import pytest

from kettleon.evaluation.simulator import Scenario, simulate
from support.cli import kettleon
from support.pipeline import replay_into


@pytest.fixture(scope="module")
def household():
    return simulate(Scenario(days=2))


def under(output, resident, activity):
    """The first line under a resident's activity."""
    lines = output.splitlines()
    return lines[lines.index(f"  {activity}", lines.index(resident)) + 1]


def test_each_residents_own_bed_is_the_signature_of_their_sleep(household, tmp_path):
    household.write(tmp_path)
    arguments = (tmp_path / "events.txt", "--config", tmp_path / "home.yaml", "--labels", tmp_path / "labels.csv")
    output = kettleon("patterns", *arguments).output
    assert "Mum's bed sensor is active" in under(output, "Mum", "sleeping")
    assert "Dad's bed sensor is active" in under(output, "Dad", "sleeping")
    assert "class: sleeping" in kettleon("patterns", *arguments, "--rules").output


def test_a_database_with_no_labels_gives_the_signatures_of_what_was_recognised(household, tmp_path):
    done = kettleon("patterns", "--db", replay_into(tmp_path / "home.db", household.home, household.events))
    assert "own estimates" in done.errors
    assert "Mum's bed sensor is active" in under(done.output, "Mum", "sleeping")


def test_the_segments_marked_in_a_log_have_signatures_and_a_bare_log_has_none(tmp_path):
    marks = [("M01", "R1_Sleep"), ("M02", "R2_Work")] * 3
    lines = [
        f"2024-01-0{day} 10:{minute}:00 {sensor} ON {label} {mark}"
        for day, (sensor, label) in enumerate(marks, 1)
        for minute, mark in ((10, "begin"), (20, "end"))
    ]
    (log := tmp_path / "log").write_text("\n".join(lines))
    assert "M02 reports (100% of these times, 0% of others)" in under(kettleon("patterns", log).output, "r2", "work")
    log.write_text("2024-01-01 10:00:00 M01 ON")
    assert "there are no labels" in kettleon("patterns", log).errors
