import hashlib
import shutil
import sqlite3
from contextlib import closing

import pytest

from kettleon.adapters.history import read_history
from kettleon.home.clock import DAY, HOUR
from kettleon.home.errors import InputError
from kettleon.home.events import State
from kettleon.home.gap_reasons import RESTARTED
from support.histories import DOOR, HALL, HOME, KETTLE, SCHEMAS, START, write_csv, write_recorder

OPENING = [(0.5, HALL, "off"), (0.5, DOOR, "off"), (0.5, KETTLE, "0.5")]


@pytest.fixture(params=["csv", *SCHEMAS])
def written(request, tmp_path):
    if request.param == "csv":
        return lambda rows, runs=(): write_csv(tmp_path / "history.csv", rows)
    return lambda rows, runs=(): write_recorder(tmp_path / "recorder.db", rows, request.param, runs)


def activity(history):
    events = [event for event in history.events.rows() if event.state <= State.READING]
    return [(event.time - START, event.sensor, event.reading or event.state.name) for event in events]


def gaps(history):
    return [(gap.start - START, gap.end - START, gap.reason) for gap in history.gaps]


def test_changes_of_the_homes_sensors_are_activity_and_first_states_are_not(written):
    rows = [(60.25, HALL, "on"), (70, KETTLE, "2000"), (80, "light.porch", "on"), (90, HALL, "off")]
    history = read_history(written(OPENING + rows), HOME)
    assert activity(history) == [(60.25, HALL, "ON"), (70, KETTLE, 2000), (90, HALL, "OFF")]
    assert set(history.events.names) == set(HOME.sensors)


def test_attribute_changes_and_reloads_are_not_activity(written):
    rows = [(60, HALL, "on"), (300, HALL, "on"), (600, HALL, "unavailable"), (610, HALL, "on")]
    assert activity(read_history(written(OPENING + rows), HOME)) == [(60, HALL, "ON")]


@pytest.mark.parametrize("restart", [3 * HOUR, DAY - 1, DAY + 2, 2 * DAY])
def test_a_restart_is_a_gap_and_its_echoes_are_not_activity(written, restart):
    """The open door reads closed for twenty seconds. The phone is there to make a quorum of repeats."""
    home = HOME.model_copy(update={"sensors": HOME.sensors | {"person.mum": HOME.sensors[HALL]}})
    before = [*OPENING, (1, "person.mum", "home"), (HOUR, DOOR, "on")]
    echoes = [(0, HALL, "off"), (1, DOOR, "off"), (2, KETTLE, "0.5"), (3, "person.mum", "home"), (21, DOOR, "on")]
    after = [(restart + delay, *rest) for delay, *rest in [*echoes, (HOUR, HALL, "on")]]
    history = read_history(written(before + after, [(0, HOUR, False), (restart - 5, None, False)]), home)
    assert activity(history) == [(HOUR, DOOR, "ON"), (restart + HOUR, HALL, "ON")]
    assert gaps(history) == [(HOUR, restart - 5, RESTARTED)]


def test_after_a_crash_the_gap_starts_at_the_last_sign_of_life(tmp_path):
    rows = [*OPENING, (500, "sun.sun", "above_horizon"), (9001, HALL, "off"), (9500, "sun.sun", "below_horizon")]
    history = read_history(write_recorder(tmp_path / "r.db", rows, runs=[(0, 9000, True), (9000, None, False)]), HOME)
    assert gaps(history) == [(500, 9000, RESTARTED)]
    assert history.end == START + 9500


def test_states_from_an_unset_clock_are_left_out(written):
    history = read_history(written([*OPENING, (60 - START, HALL, "on"), (-400 * DAY, HALL, "on")]), HOME)
    assert history.start == START + 0.5
    assert "2 left out" in history.notes[1]


def test_missing_sensors_and_unusable_states_are_told(written):
    history = read_history(written([(0, HALL, "off"), (5, HALL, "tampered")]), HOME)
    assert not history.complete
    assert f"{HALL} ('tampered')" in history.notes[1]
    assert DOOR in history.notes[2]


def test_hourly_statistics_in_a_csv_are_left_out(tmp_path):
    means = [(-hour * HOUR, KETTLE, str(hour)) for hour in range(48, -1, -1)]
    history = read_history(write_csv(tmp_path / "h.csv", [*means, (70, KETTLE, "2000")]), HOME)
    assert (history.start, activity(history)) == (START, [(70, KETTLE, 2000)])


def test_a_csv_that_a_spreadsheet_has_saved_reads_the_same(tmp_path):
    path = write_csv(tmp_path / "h.csv", [*OPENING, (60, HALL, "on"), (70, KETTLE, "20.5")])
    clean = activity(read_history(path, HOME))
    header, *lines = path.read_text().upper().replace(",", ";").replace("20.5;", "20,5;").splitlines()
    path.write_text("\r\n".join([header + ";temperature", *reversed(lines)]), "utf-8-sig")
    assert activity(read_history(path, HOME)) == clean == [(60, HALL, "ON"), (70, KETTLE, 20.5)]


@pytest.mark.parametrize("inner", ["{}", '""{}""'], ids=["plain cells", "quoted cells"])
def test_a_csv_with_each_whole_row_in_quotes_reads_the_same(tmp_path, inner):
    path = write_csv(tmp_path / "h.csv", [*OPENING, (60, HALL, "on"), (70, KETTLE, "20.5")])
    lines = (",".join(map(inner.format, line.split(","))) for line in path.read_text().splitlines())
    path.write_text("".join(f'"{line}"\r\n' for line in lines))
    assert activity(read_history(path, HOME)) == [(60, HALL, "ON"), (70, KETTLE, 20.5)]


def test_a_csv_whose_times_have_lost_their_zone_is_refused(tmp_path):
    path = write_csv(tmp_path / "h.csv", OPENING)
    path.write_text(path.read_text().replace("Z", ""))
    with pytest.raises(InputError, match="line 2: the time may be UTC or local"):
        read_history(path, HOME.model_copy(update={"timezone": "Europe/Paris"}))


def test_a_recorder_in_use_is_read_with_its_wal_and_left_untouched(tmp_path):
    path = write_recorder(tmp_path / "what?#.db", OPENING)
    with closing(sqlite3.connect(path)) as recorder:
        recorder.execute("PRAGMA journal_mode = WAL")
        with recorder:
            recorder.execute(
                "INSERT INTO states (metadata_id, state, last_updated_ts, old_state_id) VALUES (1, 'on', ?, 1)",
                (START + 9,),
            )
        digest = hashlib.sha256(path.read_bytes()).digest()
        assert activity(read_history(path, HOME)) == [(9, HALL, "ON")]
        assert hashlib.sha256(path.read_bytes()).digest() == digest


@pytest.mark.parametrize("copied", [("",), ("", "-wal"), ("", "-wal", "-shm")], ids=["alone", "wal", "wal and shm"])
@pytest.mark.parametrize("checkpointed", [False, True])
def test_a_copy_of_a_recorder_is_read_with_its_wal_and_no_file_is_added_or_changed(tmp_path, copied, checkpointed):
    path, copies = write_recorder(tmp_path / "r.db", OPENING), tmp_path / "copies"
    copies.mkdir()
    with closing(sqlite3.connect(path, isolation_level=None)) as recorder:
        recorder.execute("PRAGMA journal_mode = WAL")
        recorder.execute(
            "INSERT INTO states (metadata_id, state, last_updated_ts, old_state_id) VALUES (1, 'on', ?, 1)",
            (START + 9,),
        )
        if checkpointed:
            recorder.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        for suffix in copied:
            shutil.copy(f"{path}{suffix}", copies)

    def contents():
        return {file.name: file.name.endswith("-shm") or file.read_bytes() for file in copies.iterdir()}

    before = contents()
    (link := tmp_path / "link.db").symlink_to(copies / "r.db")
    assert activity(read_history(link, HOME)) == [(9, HALL, "ON")] * (checkpointed or "-wal" in copied)
    assert contents() == before


def test_other_databases_and_damaged_ones_are_refused(tmp_path):
    other, damaged = tmp_path / "other.db", write_recorder(tmp_path / "damaged.db", OPENING)
    with closing(sqlite3.connect(other)) as database:
        database.execute("CREATE VIEW states AS SELECT 1 AS state, 2 AS last_updated_ts")
    damaged.write_bytes(damaged.read_bytes()[:5000])
    for path, message in ((other, "not a Home Assistant recorder"), (damaged, "malformed")):
        with pytest.raises(InputError, match=message):
            read_history(path, HOME)
