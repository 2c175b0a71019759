import httpx

from kettleon.home.settings import WebSettings
from kettleon.store.database import Store
from kettleon.web.server import serving
from support.live import HALL, live_home  # noqa: F401
from support.page import recorded_home


def health(store, now):
    """With no login, by a strange name, and from an address other than the Supervisor's."""
    with serving(store, WebSettings(port=0, ingress_from="172.30.32.2"), lambda: now) as address:
        reply = httpx.get(f"{address}health", headers={"Host": "monitor"}, trust_env=False)
    return reply.status_code, reply.text.strip()


def test_it_is_well_only_while_the_home_is_watched_and_gives_no_alert_away(home):
    home.start()
    home.move(HALL)
    home.wait(minutes=2)
    assert health(home.store, home.time) == (200, "Watching.")
    home.server.fire("kettleon_raise_alert", {"message": "Mum needs help", "severity": "urgent"})
    home.wait(minutes=2)
    assert (home.status().verdict, health(home.store, home.time)) == ("urgent", (200, "Watching."))
    home.cut_off()
    home.wait(minutes=2)
    assert health(home.store, home.time) == (503, "Not watching: the sensors are not being heard.")
    assert health(home.store, home.time + 600) == (503, "Not watching: there are no results for the last minutes.")


def test_a_recording_is_not_watched(tmp_path):
    with Store(recorded_home(tmp_path)) as store:
        assert health(store, 0) == (503, "Not watching: this is a recording.")
