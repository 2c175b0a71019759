"""Past each limit a reader refuses, in a process that has little memory and little time."""

import gzip
import subprocess
import sys

import pytest

from kettleon.adapters.labels_file import read_labels
from kettleon.home import limits
from kettleon.home.config import Home
from kettleon.home.errors import InputError
from support.logs import each_second, read_log

READER = """
import resource, sys
from pathlib import Path
from kettleon.adapters import casas, config_file, history, labels_file
from kettleon.home.config import Home
from kettleon.home.errors import KettleonError

in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + 150 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
readers = {
    ".yaml": config_file.load_config,
    ".log": lambda path: casas.read_logs([path], Home().zone),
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
LINE = "2024-01-13 10:00:00 M01 ON\n"
LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 10}]\n" for n in range(9))


def many(template, count):
    return "".join(template.format(number) for number in range(count + 1))


def bomb(first_line, line):
    """About a gigabyte once unpacked."""
    return gzip.compress(first_line.encode()) + gzip.compress(line.encode() * (2**21 // len(line))) * 500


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
    "span.log": (lambda: LINE + LINE.replace("2024", "2050"), "over 20 years apart"),
    "bomb.labels": (lambda: bomb("resident,activity,start,end\n", " " * 1000 + "\n"), "unpacks to over"),
    "many.labels": (
        lambda: "resident,activity,start,end\n" + many(",a,2024-01-13,2024-01-14\n", limits.MAX_LABELS),
        "over 500,000 labels",
    ),
    "bomb.history": (lambda: bomb("entity_id,state,last_changed\n", "person.a,home,2024-01-13\n"), "unpacks to over"),
    "sensors.history": (
        lambda: "entity_id,state,last_changed\n" + many("person.p{},home,2024-01-13\n", limits.MAX_LOGGED_SENSORS),
        "over 5,000 sensors",
    ),
}


@pytest.fixture(scope="module")
def refusals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    for name, (make, _) in CASES.items():
        with (folder / name).open("wb") as file:
            content = make()
            if isinstance(content, int):
                file.truncate(content)
            else:
                file.write(content.encode() if isinstance(content, str) else content)
    done = subprocess.run([sys.executable, "-c", READER, *CASES], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return dict(zip(CASES, done.stdout.splitlines(), strict=True))


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap is set from /proc")
@pytest.mark.parametrize("name", CASES)
def test_past_a_limit_the_file_is_refused(refusals, name):
    assert CASES[name][1] in refusals[name]


def test_too_many_lines_or_labels_are_refused(tmp_path, monkeypatch):
    """With the limits lowered, since real files of that size would take minutes."""
    for module in ("labels_file", "casas.labelling"):
        monkeypatch.setattr(f"kettleon.adapters.{module}.MAX_LABELS", 2)
    monkeypatch.setattr("kettleon.adapters.text_file.MAX_LINES", 5)
    (tmp_path / "labels.csv").write_text("resident,activity,start,end\n" + ",nap,2024-01-13,2024-01-14\n" * 3)
    with pytest.raises(InputError, match="over 2 labels"):
        read_labels(tmp_path / "labels.csv", Home())
    with pytest.raises(InputError, match="over 2 labels"):
        read_log(tmp_path, each_second("M01 ON Cook", "M01 OFF Eat", "M01 ON Nap"))
    with pytest.raises(InputError, match="over 5 lines"):
        read_log(tmp_path, LINE * 6)
