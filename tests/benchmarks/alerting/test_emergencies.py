from benchmarks.alerting.emergencies import try_out
from kettleon.evaluation.simulator import Scenario


def test_someone_out_of_bed_is_missed_hours_before_someone_who_stays_in_it():
    told = try_out(Scenario(residents=2), ["beside the bed at night", "in bed"])
    assert 1 < told["beside the bed at night"].urgently < 4
    assert 6 < told["in bed"].urgently < 13
