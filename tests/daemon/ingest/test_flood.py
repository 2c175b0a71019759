from kettleon.daemon.ingest.intake import MAX_EVENTS_AN_HOUR
from support.capped import run_capped
from support.pipeline import rows

IMPORTS = """
from pathlib import Path
from kettleon.adapters.home_assistant.states import StateReport
from kettleon.daemon.ingest.intake import Intake
from kettleon.home.config import Sensor
from kettleon.store.database import Store
store = Store(Path("home.db"), "create")
"""
# Twenty changes a second for an hour, and one more in the next; another sensor changes once a minute.
FLOOD = """
hour = 1_700_002_800
intake = Intake(dict.fromkeys(["mad", "sound"], Sensor(kind="motion")), hour, hour)
for minute in range(61):
    start = hour + 60 * minute
    reports = [StateReport(start, "sound", ("on", "off")[minute % 2])]
    reports += [StateReport(start + n / 20, "mad", ("on", "off")[n % 2]) for n in range(1200 if minute < 60 else 1)]
    with store.writing() as connection:
        intake.store(connection, reports, start + 60)
"""


def test_a_flooding_sensor_fills_neither_memory_nor_the_disk(tmp_path):
    done = run_capped(IMPORTS, FLOOD, folder=tmp_path, megabytes=30)
    assert done.returncode == 0, done.stderr
    assert done.stderr == "mad has passed 20000 changes this hour, and is ignored until the next\n"
    stored = rows(tmp_path / "home.db", "SELECT count(*) FROM event_rows GROUP BY sensor ORDER BY 1")
    assert stored == [(61,), (MAX_EVENTS_AN_HOUR + 2,)]  # with `unavailable`, and the next hour's
