import csv
import io
import re
import signal
import stat
import subprocess
import sys

import pytest

from kettleon.web.access.passwords import PasswordHash
from support.cli import kettleon
from support.page import PASSWORD, client_of, recorded_home
from support.pipeline import rows

LUNCH = ("2024-01-11 12:00", "2024-01-11 12:30")


@pytest.fixture
def database(tmp_path):
    return recorded_home(tmp_path)


def test_label_corrects_lists_and_undoes(database):
    saved = kettleon("label", "Dad", "Cooking", *LUNCH, "--instead-of", "mum", "--db", database)
    corrected = "SELECT resident, activity, local_start FROM activities WHERE correction ORDER BY resident"
    assert rows(database, corrected) == [("dad", "cooking", f"{LUNCH[0]}:00"), ("mum", "unknown", f"{LUNCH[0]}:00")]
    assert re.search(r"dad +cooking +2024-01-11 12:00", kettleon("label", "--db", database).output)
    undo = saved.output.split(":")[1].split()
    assert kettleon("label", *undo, "--db", database).status == 0
    assert rows(database, corrected) == []
    assert "not a standing correction" in kettleon("label", *undo, "--db", database).errors


def test_label_suggests_the_resident_that_was_meant(database):
    assert "did you mean 'dad'" in kettleon("label", "dadd", "cooking", *LUNCH, "--db", database).errors


def test_the_report_is_private_and_loads_nothing(database, tmp_path):
    out = tmp_path / "report.html"
    assert kettleon("report", "--db", database, "--out", out, "--resident", "Dad").status == 0
    text = out.read_text()
    assert all(words in text for words in ("8 Jan 2024 to 12 Jan 2024", "Bedtime", "not a medical device"))
    assert "Mum" not in text
    assert not re.search(r"\b(src|href)=|url\((?!#)|@import|<script", text)
    assert stat.S_IMODE(out.stat().st_mode) == 0o600


@pytest.mark.parametrize("command", [("report", "--out"), ("export", "alerts", "--out"), ("password",)])
def test_no_command_writes_over_the_database(database, command):
    where = () if command == ("password",) else ("--db", database)
    assert kettleon(*command, database, *where).status == 1
    assert rows(database, "SELECT count(*) FROM residents") == [(2,)]


def test_an_export_runs_no_formula_and_keeps_numbers(database):
    kettleon("label", "dad", "=1+1", *LUNCH, "--db", database)

    def column(view, name):
        text = kettleon("export", view, "--db", database, "--from", "2024-01-09", "--to", "2024-01-11").output
        return [row[name] for row in csv.DictReader(io.StringIO(text.removeprefix("\ufeff")))]

    assert "'=1+1" in column("activities", "activity")
    assert set(column("events", "local_date")) == {"2024-01-09", "2024-01-10", "2024-01-11"}
    assert any(value.startswith("-") for value in column("daily_measures", "value"))  # a bedtime before midnight


def test_only_a_hash_of_the_password_is_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"short\n{PASSWORD}\n"))
    assert "needs 10 to 256" in kettleon("password", tmp_path / "password").errors
    assert kettleon("password", tmp_path / "password").status == 0
    assert PasswordHash.read(tmp_path / "password").matches(PASSWORD)
    assert stat.S_IMODE((tmp_path / "password").stat().st_mode) == 0o600


def test_routines_are_listed_named_and_unnamed(database):
    key = re.search(r"^(\w+) .*bed_mum \+ bed_dad", kettleon("routines", "--db", database).output, re.M)[1]
    kettleon("routines", key, "night", "--db", database)
    assert re.search(rf"{key} +night", kettleon("routines", "--db", database).output)
    assert rows(database, "SELECT DISTINCT resident FROM labels ORDER BY 1") == [("dad",), ("mum",)]
    kettleon("routines", key, "--undo", "--db", database)
    assert rows(database, "SELECT * FROM labels") == []


def test_serve_shows_the_page_until_interrupted(database):
    command = [sys.executable, "-m", "kettleon.cli", "serve", "--db", database, "--port", "0"]
    interruptible = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}  # a shell's `&` ignores it
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **interruptible) as process:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
            with client_of(address) as client:
                assert "Recording" in client.get("").text
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0
