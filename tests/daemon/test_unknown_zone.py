"""The config has no `timezone`, and Home Assistant cannot be asked for it when the service starts."""

from support.live import DOOR, HALL, KITCHEN, LiveHome
from support.pipeline import rows
from support.receivers import webhook


def test_it_tells_of_being_blind_and_judges_nothing_until_it_has_the_zone(tmp_path):
    with webhook() as hook, LiveHome(tmp_path, start="2027-03-02T00:50Z") as home:  # 16:50 in Los Angeles
        del home.settings["timezone"]
        home.settings["notify"] = {"caregivers": {"anna": {"channels": [f"json://{hook.address}/"]}}}
        home.server.time_zone = "America/Los_Angeles"
        home.server.stop()
        home.start(connects=False)
        home.move(KITCHEN, HALL, DOOR)
        home.wait(44)
        assert home.status().verdict == "blind"
        assert "no timezone is set" in " ".join(home.status().problems)
        ((_, sent),) = hook.requests
        assert "(UTC)" in sent["message"]

        home.server.reachable = True
        home.settle()
        assert home.events() == []
        home.work()
        home.connected()
        home.wait(40)
        assert (home.status().verdict, home.gaps()) == ("fine", [])
        assert [kind for kind, _ in home.alerts()] == ["blind"]
        assert rows(home.path, "SELECT substr(max(local_time), 1, 13) FROM events") == [("2027-03-01 16",)]
