"""Simulated databases as each format wrote them. To add the present format's: cd tests && python -m support.released"""

import gzip
import hashlib
import json
import sys
import tempfile
from pathlib import Path

from kettleon.daemon.routines import refresh
from kettleon.evaluation.simulator import Collapse, Scenario, Visit, simulate
from kettleon.home.activities import Label
from kettleon.home.events import Gap
from kettleon.home.gap_reasons import UNREACHABLE
from kettleon.home.messages import Attempt, Step
from kettleon.store.answers import answer_alert, set_mode
from kettleon.store.database import FORMAT, Store
from kettleon.store.labels import add_corrections, withdraw_corrections
from kettleon.store.outbox import add_attempt
from support.pipeline import replay_into, rows

FOLDER = Path(__file__).parent.parent / "store" / "released"
SCENARIO = Scenario(
    days=4, timezone="Europe/Paris", pet=True, visits=[Visit(day=1, people=2)], collapses=[Collapse(day=3, hour=9)]
)


def digest(path, view, columns):
    found = sorted(map(repr, rows(path, f"SELECT {', '.join(columns)} FROM {view}")))
    return {"columns": columns, "rows": len(found), "sha256": hashlib.sha256("\n".join(found).encode()).hexdigest()}


def build(path):
    simulation, at = simulate(SCENARIO), SCENARIO.time
    labels = [label for label in simulation.labels if label.end < at(0, 12)]
    gaps = [Gap(at(2, 14), at(2, 15), UNREACHABLE)]
    replay_into(path, simulation.home, simulation.events, simulation.end, gaps, labels)
    with Store(path) as store:
        refresh(store, simulation.end)
        with store.writing() as connection:
            ids = [add_corrections(connection, [Label("mum", "knitting", at(day, 15), at(day, 16))]) for day in (1, 2)]
            withdraw_corrections(connection, ids[0])
            add_attempt(connection, Attempt("alert:1", 1, simulation.end, Step("daughter", "mailto"), 0, None))
            answer_alert(connection, 1, "acknowledge", simulation.end)
            set_mode(connection, "visitors", simulation.end, at(5))
    rows(path, "VACUUM")


if __name__ == "__main__":
    if (target := FOLDER / f"{FORMAT}.db.gz").exists():
        sys.exit(f"{target} exists, and a released database is never replaced")
    with tempfile.TemporaryDirectory() as scratch:
        build(path := Path(scratch, "home.db"))
        views = [name for (name,) in rows(path, "SELECT name FROM sqlite_master WHERE type = 'view'")]
        columns = {
            view: [name for (name,) in rows(path, "SELECT name FROM pragma_table_info(?)", view)] for view in views
        }
        lines = (f' "{view}": {json.dumps(digest(path, view, columns[view]))}' for view in views)
        (FOLDER / f"{FORMAT}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
        target.write_bytes(gzip.compress(path.read_bytes(), mtime=0))
