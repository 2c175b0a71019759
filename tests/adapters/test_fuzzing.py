"""Whatever a file holds, a reader gives a sound result or one line that says why not."""

from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from kettleon.adapters.config_file import load_config
from kettleon.adapters.guess_home import guess_home
from kettleon.adapters.history import read_history
from kettleon.adapters.labels_file import read_labels
from kettleon.home.config import Home
from kettleon.home.errors import KettleonError
from kettleon.home.limits import MAX_SPAN
from support.histories import HOME
from support.logs import read_log

LOG = b"""date,time,sensor,value,label
2024-10-27 01:15:16.5 M35 ON R1_sleep begin
27/10/2024;1:05:21 AM;T01;21,5
2024-10-27,07:15:21,Kitchen,Sink,OFF,Cook
2024-10-28T07:00:00+01:00\tD01\tOPEN 1 2 2 13
Oct 29, 2024 17:00 m35 OF r1.sleep="end"
"""
LABELS = b'resident,activity,start,end\nmum,"nap",2024-01-13 13:00,14/1/2024 2:00 pm\n,tea,1720890300,2024-07-14\n'
HISTORY = b"""entity_id,state,last_changed
binary_sensor.hall_motion,off,2024-01-13T00:00:00.000Z
binary_sensor.hall_motion,on,2024-01-13T07:10:01.123Z
sensor.kettle,20.5,2024-01-14T08:00:00.000Z
"""
CONFIG = (Path(__file__).parents[2] / "example.config.yaml").read_bytes()
SPLINTERS = [
    *b"""0 9 99 - : . , ; " ' { } [ ] & * ! << ? # begin 1970 \\U ~""".split(),
    b"\n",
    b"\r",
    b"\t",
    b" ",
    b"\0",
]


@st.composite
def damaged(draw, content):
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(content)))
        splinter = draw(st.sampled_from(SPLINTERS) | st.binary(max_size=3) | st.text(max_size=2).map(str.encode))
        content = content[:start] + splinter + content[start + draw(st.sampled_from([0, 1, 2, 5, 30])) :]
    return content


@contextmanager
def sound_or_refused():
    try:
        yield
    except KettleonError as error:
        assert str(error).isprintable()  # noqa: PT017


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "file"


@settings(max_examples=150)
@given(damaged(LOG) | damaged(LOG.partition(b"\n")[2]))
def test_logs(file, content):
    with sound_or_refused():
        log = read_log(file.parent, content, "Europe/London")
        counts = log.report.counts
        assert counts["stored"] <= len(log.events) <= counts["stored"] + counts["repaired"]
        assert sum(counts.values()) == len(content.splitlines())
        assert (np.diff(log.events.time) >= 0).all()
        assert np.ptp(log.events.time) <= MAX_SPAN
        assert all(label.start < label.end for label in log.labels)
        assert len(log.annotations) == len(log.events)
        assert len(log.segments) >= len(log.labels)
        assert log.report.lines()
        guess_home(log.events, log.labels, log.rooms)


@settings(max_examples=150)
@given(damaged(LABELS))
def test_labels(file, content):
    file.write_bytes(content)
    with sound_or_refused():
        assert all(label.activity and label.start < label.end for label in read_labels(file, HOME))


@settings(max_examples=100)
@given(damaged(HISTORY))
def test_history(file, content):
    file.write_bytes(content)
    with sound_or_refused():
        history = read_history(file, HOME)
        assert history.start <= history.events.time[0] <= history.events.time[-1] <= history.end


@settings(max_examples=100)
@given(damaged(CONFIG))
@example(b'pets: ["\\UFFFFFFFF"]')
@example(b'pets: ["\\ud800"]')
@example(b'database: "~\\0"')
@example(b"pets: &a [*a]")
@example(b"{[a]: b}")
def test_configs(file, content):
    file.write_bytes(content)
    with sound_or_refused():
        home = load_config(file).home
        assert Home.model_validate_json(home.model_dump_json()) == home  # as the database keeps it
