import pytest
from playwright.sync_api import expect

from kettleon.daemon.alarms import end_answered, raise_alarms
from kettleon.home.config import Sensor
from kettleon.home.events import Event, Events, State
from kettleon.store.description import read_home
from kettleon.store.events import add_events
from kettleon.store.privacy import pause
from support.page import CLOCK, PAGES, tap

HAZARDS = {
    "pendant": Sensor(kind="alarm", object="sos", owner="mum", reports="pulse"),
    "smoke": Sensor(kind="alarm", object="smoke", room="kitchen"),
    "air": Sensor(kind="temperature", room="kitchen"),
}


@pytest.fixture
def home(site):
    site.go_live()
    site.redescribe(name="Elm Road", sensors=site.write(read_home).sensors | HAZARDS)
    home = site.write(read_home)
    site.write(
        add_events, Events.of([Event(CLOCK + 1, "air", State.READING, 19), Event(CLOCK + 5, "pendant", State.ON)])
    )
    site.write(raise_alarms, home, CLOCK, site.now, site.now, live=True)
    return home


def test_every_page_opens_in_a_home_with_hazard_sensors(site, home):
    assert {site.get(address).status_code for address in PAGES} == {200}


@pytest.mark.browser
def test_a_press_shows_during_a_pause_until_it_is_answered(page, site, home):
    site.write(pause, CLOCK, None)
    page.goto(site.url)
    expect(page.get_by_role("heading", level=1)).to_have_text("Please check on the home")
    expect(page.locator(".alert")).to_contain_text("Mum's SOS button was pressed")
    tap(page, "I have seen this")
    expect(page.locator(".alert")).to_contain_text("Seen today")
    site.now += 2
    site.write(end_answered, home, site.now)
    page.reload()
    expect(page.get_by_role("heading", level=1)).not_to_have_text("Please check on the home")
