"""The summary names a silence of days, which would otherwise pass for part of a typical day."""

from kettleon.home.clock import DAY, HOUR, MINUTE
from support.cli import kettleon
from support.histories import HALL, write_csv, write_recorder

HOURS = [*range(24), *range(83, 100)]
MOTION = [(hour * HOUR + after, HALL, state) for hour in HOURS for after, state in ((0, "on"), (30, "off"))]


def silences(*arguments):
    done = kettleon(*arguments, *["--timezone", "UTC"] * (arguments[0] == "import"))
    assert not done.status
    return [line for line in done.output.splitlines() if line.startswith("Silent")]


def test_replay_names_each_silence_and_one_that_lasts_to_the_end(tmp_path):
    log = tmp_path / "events.txt"
    log.write_text("".join(f"2024-03-{4 + hour // 24:02} {hour % 24:02}:00:00 hall_motion ON\n" for hour in HOURS))
    first, last = silences("replay", log, "--db", tmp_path / "home.db", "--until", "2024-03-10 03:00")
    assert first.startswith("Silent for 2.5 days, from ")
    assert "23:00" in first.partition(" to ")[0]
    assert last.startswith("Silent for 2.0 days")


def test_import_names_it_though_a_vacuum_went_on(tmp_path):
    robot = [(half * DAY // 2, "vacuum.robot", ("docked", "cleaning")[half % 2]) for half in range(9)]
    (line,) = silences("import", write_csv(tmp_path / "history.csv", MOTION + robot), "--db", tmp_path / "home.db")
    assert line.startswith("Silent for 2.5 days")


def test_a_gap_is_no_silence(tmp_path):
    runs = [(0, 23 * HOUR + MINUTE, False), (83 * HOUR, None, False)]
    assert not silences("import", write_recorder(tmp_path / "r.db", MOTION, runs=runs), "--db", tmp_path / "home.db")
