"""Every command that reads a file can be told its encoding and the order of its dates, and says so when it must be."""

import pytest

from support.cli import kettleon
from support.pipeline import rows

LOG = "".join(
    f"03/04/2024 {hour:02}:{minute:02}:00 Küche{hour % 2} {value}\n"
    for hour in range(24)
    for minute, value in ((0, "ON"), (10, "OFF"))
)
LABELS = "resident\tactivity\tstart\tend\n" + "".join(
    f"r1\t{('café', 'nap')[hour % 2]}\t3/4/2024 {hour}:00\t3/4/2024 {hour}:30\n" for hour in range(24)
)
HISTORY = "entity_id,state,last_changed\n" + "".join(
    f"binary_sensor.hall_motion,{state},03/04/2024 {clock}Z\n" for state, clock in (("off", "08:00"), ("on", "09:00"))
)
COMMANDS = {
    "replay": ["replay", "log.txt", "--labels", "labels.csv", "--db", "home.db"],
    "import": ["import", "history.csv", "--db", "home.db", "--timezone", "UTC"],
    "evaluate": ["evaluate", "log.txt", "--labels", "labels.csv", "--protocol=segments", "--models=svm", "--jobs=1"],
    "patterns": ["patterns", "log.txt", "--labels", "labels.csv", "--config", "home.yaml"],
}


@pytest.fixture
def save(tmp_path, monkeypatch):
    def save(encoding):
        for name, text in {"log.txt": LOG, "labels.csv": LABELS, "history.csv": HISTORY}.items():
            (tmp_path / name).write_text(text, encoding, newline="\r\n")

    monkeypatch.chdir(tmp_path)
    (tmp_path / "home.yaml").write_text("sensors: {Küche0: {kind: motion}, Küche1: {kind: motion}}", "utf-8")
    return save


@pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
def test_each_refusal_names_the_option_that_mends_it(save, command):
    save("utf-16")
    assert "--encoding utf-16" in kettleon(*command).errors
    assert "--date-order dmy" in kettleon(*command, "--encoding", "utf-16").errors
    assert kettleon(*command, "--encoding", "utf-16", "--date-order", "dmy").status == 0


@pytest.mark.parametrize("encoding", ["utf-8", "UTF-16", "windows-1252"])
@pytest.mark.parametrize(("order", "day"), [("dmy", "2024-04-03"), ("MDY", "2024-03-04")])
def test_logs_and_labels_are_read_as_the_user_says(save, tmp_path, encoding, order, day):
    save(encoding)
    kettleon(*COMMANDS["replay"], "--encoding", encoding, "--date-order", order)
    database = tmp_path / "home.db"
    assert rows(database, "SELECT min(sensor), local_date, count(*) FROM events GROUP BY 2") == [("Küche0", day, 48)]
    assert rows(database, "SELECT min(activity), local_date, count(*) FROM labels GROUP BY 2") == [("café", day, 24)]


@pytest.mark.parametrize(
    ("encoding", "cause"), [("utf-16", "save them alike"), ("unicode", "not an encoding"), ("hex", "not an encoding")]
)
def test_a_wrong_encoding_is_refused(save, encoding, cause):
    save("utf-8")
    assert cause in kettleon(*COMMANDS["replay"], "--encoding", encoding).errors
