import io
import os
import resource
import subprocess
import sys
from pathlib import Path

import pytest
from matplotlib.figure import Figure

from kettleon.adapters.private_file import check_destination
from kettleon.home.errors import InputError
from support.cli import kettleon
from support.page import PASSWORD, recorded_home
from support.pipeline import rows

CONFIG = "timezone: Europe/London\n"
WRITERS = {
    "export": "export alerts --db home.db --out",
    "report": "report --db home.db --out",
    "backup": "backup --db home.db",
    "password": "password",
    "evaluate": "evaluate log.txt --protocol segments --confusion",
}


@pytest.fixture(autouse=True)
def _in_a_home(tmp_path, monkeypatch):
    recorded_home(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"{PASSWORD}\n" * 3))


def write(command, *more):
    return kettleon(*WRITERS[command].split(), *more)


def run(command, **options):
    line = [sys.executable, "-m", "kettleon.cli", *command.split()]
    return subprocess.run(line, stderr=subprocess.PIPE, check=False, **options)


@pytest.mark.parametrize("command", WRITERS)
@pytest.mark.parametrize("held", ["a database", CONFIG, "\ufeffresident,activity,start,end\n", "<!doctype html>"])
def test_no_command_replaces_another_kind_of_file_unasked(command, held):
    target = Path("precious.png")
    content = Path("home.db").read_bytes() if held == "a database" else held.encode()
    target.write_bytes(content)
    assert "add --force" in write(command, target).errors
    assert target.read_bytes() == content


@pytest.mark.parametrize("command", ["export", "report", "backup", "password"])
def test_force_replaces_anything_but_what_the_command_reads(command):
    for name in ("other.yaml", "config.yaml"):
        Path(name).write_text(CONFIG)
    assert write(command, "other.yaml", "--force").status == 0
    assert Path("other.yaml").read_bytes() != CONFIG.encode()
    assert "must not be replaced" in write(command, "config.yaml", "--force", "--config", "config.yaml").errors


@pytest.mark.parametrize("name", ["home.db", "home.db-wal", "link.db"])
def test_the_database_is_never_replaced(name):
    Path("link.db").symlink_to("home.db")
    assert "must not be replaced" in write("export", name, "--force").errors


@pytest.mark.parametrize("command", ["report", "password"])
def test_a_script_may_write_the_same_file_again(command):
    Path("out").touch()  # as mktemp leaves it
    assert [write(command, "out").status for _ in range(2)] == [0, 0]


def test_any_export_replaces_any_other():
    views = [name for (name,) in rows(Path("home.db"), "SELECT name FROM sqlite_master WHERE type = 'view'")] + [
        "alerts"
    ]
    assert {kettleon("export", view, "--db", "home.db", "--out", "out.csv").status for view in views} == {0}


@pytest.mark.parametrize("name", ["plot.png", "plot.svg", "plot.pdf"])
def test_an_earlier_plot_is_replaced_but_not_by_a_report(name):
    Figure().savefig(name)
    check_destination(Path(name), "plot", force=False)
    with pytest.raises(InputError, match="not an earlier report"):
        check_destination(Path(name), "report", force=False)


def test_a_write_that_fails_midway_leaves_the_earlier_file():
    write("export", "out.csv")
    earlier = Path("out.csv").read_bytes()
    small = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))}
    assert b"cannot write out.csv" in run("export events --db home.db --out out.csv", **small).stderr
    assert Path("out.csv").read_bytes() == earlier
    assert not list(Path().glob("tmp*"))


@pytest.mark.parametrize("command", ["export events --db home.db", "export gaps --db home.db", "--help"])
def test_a_full_disk_is_one_line_and_a_closed_pipe_none(command):
    with Path("/dev/full").open("w") as full:
        done = run(command, stdout=full)
    assert (done.returncode, done.stderr) == (1, b"kettleon: cannot write the output: No space left on device\n")
    reader, writer = os.pipe()
    os.close(reader)
    done = run(command, stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


def test_an_export_is_utf_8_in_any_locale():
    done = run("export gaps --db home.db", stdout=subprocess.PIPE, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert done.stdout.startswith("\ufeffstarted_at".encode())
