"""Small simulated homes as the logs, labels and configs that people give to `kettleon replay`."""

import gzip

import yaml

from kettleon.home.clock import local
from support.cli import kettleon
from support.released import FOLDER


def stamp(time, zone):
    """As a logger in the home writes it, with no zone."""
    return f"{local(time, zone):%Y-%m-%d %H:%M:%S.%f}"


def write_log(path, events, zone):
    path.write_text("".join(f"{stamp(time, zone)} {sensor} {state.name}\n" for time, sensor, state, _ in events.rows()))
    return path


def write_labels(path, labels, zone):
    lines = [f"{who or ''},{what},{stamp(start, zone)},{stamp(end, zone)}\n" for who, what, start, end in labels]
    path.write_text("resident,activity,start,end\n" + "".join(lines))
    return path


def write_config(path, home, **changes):
    """Whatever belongs to someone who is not among the residents loses its owner."""
    config = home.model_dump(mode="json", exclude_defaults=True) | changes
    for part in (*config["rooms"].values(), *config["sensors"].values()):
        if part.get("owner") not in config["residents"]:
            part.pop("owner", None)
    path.write_text(yaml.safe_dump(config, sort_keys=False))
    return path


def released_database(path):
    path.write_bytes(gzip.decompress((FOLDER / "0001.db.gz").read_bytes()))
    return path


def succeeds(*arguments):
    done = kettleon(*arguments)
    assert done.status == 0, done.errors
    return done.output


def refusal(database, *arguments):
    """The one line with which the command refuses, having left the database as it was."""
    before = database.read_bytes()
    done = kettleon(*arguments, "--db", database)
    assert (done.status, done.errors.count("\n")) == (1, 1), done
    assert database.read_bytes() == before
    return done.errors
