"""Past each limit, at its real value, a reader refuses, in a process that has little memory and little time."""

import gzip
import random
import sqlite3
from contextlib import closing

import pytest

from kettleon.home import limits
from support.capped import run_capped
from support.histories import HALL, write_recorder

IMPORTS = """
import sys
from pathlib import Path
from kettleon.adapters import casas, config_file, history, labels_file
from kettleon.home.config import Home
from kettleon.home.errors import KettleonError
"""
READER = """
readers = {
    ".yaml": config_file.load_config,
    ".log": lambda path: casas.read_logs([path], Home().zone),
    ".twice": lambda path: casas.read_logs([path, path], Home().zone),
    ".labels": lambda path: labels_file.read_labels(path, Home()),
    ".history": lambda path: history.read_history(path, Home()),
}
for path in map(Path, sys.argv[1:]):
    try:
        readers[path.suffix](path)
        print("accepted")
    except KettleonError as error:
        print(error)
"""
HISTORY = "entity_id,state,last_changed\n"
LINE = "2024-01-13 10:00:00 M01 ON\n"
LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 10}]\n" for n in range(9))


def many(template, count):
    return "".join(template.format(number) for number in range(count + 1))


def bomb(first_line, line):
    """About a gigabyte once unpacked."""
    return gzip.compress(first_line.encode()) + gzip.compress(line.encode() * (2**21 // len(line))) * 500


def packed(first_line, template, lines):
    """Over so many lines, varied enough to pack as a recording does."""
    numbers = random.Random(0).choices(range(60), k=50_000)
    block = gzip.compress("".join(map(template.format, numbers)).encode())
    return gzip.compress(first_line.encode()) + block * (lines // len(numbers) + 1)


# A file's name, how to make its content (or, as a number, its size), and the refusal.
CASES = {
    "large.yaml": (lambda: 2**30, "over 256 kB"),
    "deep.yaml": (lambda: "pets: " + "[" * 100_000, "nested more than 16 deep"),
    "laughs.yaml": (lambda: LAUGHS, "more than 50,000 values"),
    "sensors.yaml": (lambda: "sensors:\n" + many("  s{}: {{kind: door}}\n", limits.MAX_SENSORS), "there are 501"),
    "large.log": (lambda: limits.MAX_FILE_BYTES + 1, "over 2 GB"),
    "long.log": (lambda: LINE + "x" * 2**23, "line 2: over 4,096 characters"),
    "bomb.log": (lambda: bomb("", LINE), "unpacks to over 200 times"),
    "blank.log": (lambda: bomb("", "\n"), "unpacks to over 200 times"),
    "sensors.log": (lambda: many(LINE.replace("01 ON", "{} ON"), limits.MAX_LOGGED_SENSORS), "over 5,000 sensors"),
    "labels.log": (lambda: many(LINE.replace("ON", "ON a{}"), limits.MAX_KINDS_OF_LABEL), "10,000 different labels"),
    "lines.log": (lambda: "x\n" * (limits.MAX_LINES + 1), "over 40,000,000 lines"),
    "flood.log": (
        lambda: (LINE + LINE.replace("ON", "OFF")) * (limits.MAX_EVENTS_A_DAY // 2 + 1),
        "line 1000001: over 1,000,000 events in 24 hours",
    ),
    "span.log": (lambda: LINE + LINE.replace("2024", "2050"), "over 20 years apart"),
    "bomb.labels": (lambda: bomb("resident,activity,start,end\n", " " * 1000 + "\n"), "unpacks to over"),
    "many.labels": (
        lambda: "resident,activity,start,end\n" + many(",a,2024-01-13,2024-01-14\n", limits.MAX_LABELS),
        "over 500,000 labels",
    ),
    "bomb.history": (lambda: bomb(HISTORY, "person.a,home,2024-01-13\n"), "unpacks to over"),
    "sensors.history": (
        lambda: HISTORY + many("person.p{},home,2024-01-13\n", limits.MAX_LOGGED_SENSORS),
        "over 5,000 sensors",
    ),
}
SECONDS = "2024-01-13 10:00:{:02} M01 ON\n"
STATES = "person.a,home,2024-01-13T10:00:{:02}Z\n"
LONG_CASES = {
    "events.log": (lambda: packed("", SECONDS, limits.MAX_LINES), "over 40,000,000 lines"),
    "events.twice": (lambda: packed("", SECONDS, limits.MAX_LINES // 2), "over 40,000,000 lines"),
    "states.history": (lambda: packed(HISTORY, STATES, limits.MAX_LINES), "over 40,000,000 lines"),
    "flood.history": (lambda: packed(HISTORY, STATES, limits.MAX_EVENTS_A_DAY), "1,000,000 states in 24 hours"),
    "unpacked.log": (lambda: packed("", SECONDS.replace("ON", "ON" + " " * 40), 33_000_000), "over 2 GB"),
    "runs.log": (
        lambda: (LINE.replace("ON", "ON a") + LINE.replace("ON", "OFF b")) * (limits.MAX_LABELS // 2 + 1),
        "over 500,000 labels",
    ),
    "marks.log": (lambda: LINE.replace("ON", "ON a begin a end") * (limits.MAX_LABELS + 1), "over 500,000 labels"),
}


def write(path, content):
    with path.open("wb") as file:
        if isinstance(content, int):
            file.truncate(content)
        else:
            file.write(content.encode() if isinstance(content, str) else content)


def refusals_of(names, folder):
    done = run_capped(IMPORTS, READER, *names, folder=folder)
    for name in names:
        (folder / name).unlink()  # pytest would keep them for three runs
    assert done.returncode == 0, done.stderr
    return dict(zip(names, done.stdout.splitlines(), strict=True))


@pytest.fixture(scope="module")
def refusals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    for name, (make, _) in CASES.items():
        write(folder / name, make())
    return refusals_of(CASES, folder)


@pytest.mark.parametrize("name", CASES)
def test_past_a_limit_the_file_is_refused(refusals, name):
    assert CASES[name][1] in refusals[name]


@pytest.mark.slow
@pytest.mark.parametrize("name", LONG_CASES)
def test_past_a_limit_a_huge_file_is_refused(tmp_path, name):
    make, refusal = LONG_CASES[name]
    write(tmp_path / name, make())
    assert refusal in refusals_of([name], tmp_path)[name]


@pytest.mark.slow
def test_a_recorder_with_too_many_states_is_refused(tmp_path):
    with closing(sqlite3.connect(write_recorder(tmp_path / "db.history", [(0, HALL, "on")]))) as recorder, recorder:
        recorder.execute(
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT ?)"
            " INSERT INTO states (metadata_id, state) SELECT 1, 'on' FROM n",
            (limits.MAX_LINES,),
        )
    assert "over 40,000,000 states" in refusals_of(["db.history"], tmp_path)["db.history"]


def test_a_file_within_the_limits_but_beyond_the_memory_gets_one_line(tmp_path):
    write(tmp_path / "log.txt", packed("", SECONDS, 3_000_000))
    imports = "from kettleon.cli import main, recording"
    done = run_capped(imports, "main.main()", "replay", "log.txt", "--db", "home.db", folder=tmp_path, megabytes=40)
    assert done.stderr == "kettleon: this machine has too little memory for that; give it less at a time\n"
    assert not (tmp_path / "home.db").exists()
