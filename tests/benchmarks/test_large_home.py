from benchmarks import large_home
from kettleon.evaluation.simulator import Scenario
from support.pipeline import rows


def test_repeats_join_up_into_one_history(tmp_path):
    database = tmp_path / "large.db"
    large_home.build(database, days=6, scenario=Scenario(days=2))
    events = [count for (count,) in rows(database, "SELECT count(*) FROM events GROUP BY local_date")]
    assert events == events[:2] * 3
    assert rows(database, "SELECT sum(minutes) FROM activities GROUP BY resident") == [(6 * 1440,)] * 2
    assert rows(database, "SELECT count(*) FROM activities WHERE ended_at IS NULL") == [(2,)]
