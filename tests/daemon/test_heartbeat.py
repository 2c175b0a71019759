from kettleon.home.clock import MINUTE
from support.post_office import PostOffice
from support.receivers import webhook


def test_the_heartbeat_keeps_its_pace_and_stops_while_an_urgent_alert_can_reach_nobody(store):
    def beat(minutes):
        hook.requests.clear()
        for _ in range(minutes):
            office.wait(MINUTE)
            office.courier.heartbeat(office.now)
        return len(hook.requests)

    with webhook() as hook:
        office = PostOffice(store, heartbeat_url=f"http://{hook.address}/ping")
        assert beat(20) == 4
        office.refusing = {"anna", "tablet", "ben"}
        office.raise_alert()
        beat(10)
        assert beat(20) == 0
        office.refusing = set()
        assert beat(20) >= 2
