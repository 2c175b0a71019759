from support.cli import kettleon
from support.pipeline import rows

LOG = """2024-01-01 10:00:00 M01 ON
2024-01-01 10:01:00 T01 20
2024-01-01 10:02:00 M01 OFF
2024-01-01 10:03:00 T01 -0.5
"""


def test_every_event_has_a_numeric_value_of_one_type(tmp_path):
    (tmp_path / "log").write_text(LOG)
    assert kettleon("replay", tmp_path / "log", "--db", tmp_path / "home.db").status == 0
    assert rows(tmp_path / "home.db", "SELECT value, numeric_value, typeof(numeric_value) FROM events") == [
        ("on", 1, "real"),
        (20, 20, "real"),
        ("off", 0, "real"),
        (-0.5, -0.5, "real"),
    ]


def test_exported_events_can_be_replayed(tmp_path):
    (tmp_path / "log").write_text(LOG)
    first, second, exported = tmp_path / "first.db", tmp_path / "second.db", tmp_path / "events.csv"
    kettleon("replay", tmp_path / "log", "--db", first)
    kettleon("export", "events", "--db", first, "--out", exported)
    done = kettleon("replay", exported, "--db", second)
    assert done.status == 0, done.errors
    query = "SELECT time, sensor, value FROM events"
    assert rows(second, query) == rows(first, query)
