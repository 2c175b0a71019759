import pytest
from playwright.sync_api import expect

from kettleon.home.config import Resident
from support.installed import started
from support.page import CLOCK, PAGES, PASSWORD, SCENARIO, ingress, password_file, site_of, tap

pytestmark = pytest.mark.browser

SCRIPT = "<script>alert(1)</script>"


def dads_night(page):
    return page.get_by_role("region", name="Dad").get_by_role("link", name="In bed").first


def test_reading_a_day(page, site):
    page.goto(site.url)
    page.get_by_role("link", name="Day", exact=True).click()
    page.get_by_role("link", name="The day before").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Thursday 11 Jan 2024")
    page.locator(".lanes summary").click()  # a phone starts with them folded
    expect(page.locator(".lanes").get_by_text("Dad's bed")).to_be_visible()
    page.get_by_role("link", name="Night").click()
    page.locator(".timeline a.is-sleeping").first.click()
    expect(page.locator("#why")).to_contain_text("Mum's bed")
    expect(page.locator("#why h2")).to_be_in_viewport()


def test_acknowledging_an_alert(page, site):
    site.go_live()
    site.alert()
    page.goto(site.url)
    expect(page.get_by_role("heading", level=1)).to_have_text("Please check on the home")
    expect(page.get_by_role("button", name="I have seen this")).to_be_in_viewport()
    tap(page, "I have seen this")
    expect(page.locator(".alert")).to_contain_text("Seen today")
    assert site.rows("SELECT answer FROM alerts WHERE acknowledged_at IS NOT NULL") == [("acknowledge",)]


def test_correcting_a_span_in_two_taps_and_undoing_it(page, site):
    page.goto(f"{site.url}day?date=2024-01-11")
    dads_night(page).click()
    tap(page, "Working")
    expect(page.get_by_role("region", name="Dad")).to_contain_text("Working corrected")
    assert site.rows("SELECT resident, activity FROM activities WHERE correction") == [("dad", "working")]
    tap(page, "Undo")
    expect(page.get_by_role("status")).to_contain_text("Undone")
    expect(page.get_by_role("heading", level=1)).to_have_text("Thursday 11 Jan 2024")
    assert site.rows("SELECT * FROM labels") == []


def test_correcting_a_person_by_keyboard(page, site):
    page.goto(f"{site.url}day")
    dads_night(page).press("Enter")
    expect(page.locator("#why")).to_be_focused()
    for key in ("Tab", "Tab", "Tab", "Enter"):  # past Close and That is right
        page.keyboard.press(key)
    expect(page.locator("#here")).to_be_focused()
    assert set(site.rows("SELECT resident, activity FROM labels")) == {("mum", "sleeping"), ("dad", "unknown")}


def test_naming_a_routine(page, site):
    page.goto(f"{site.url}routines")
    page.locator('.map a[href="#routine-2"]').click()
    card = page.locator(".routine:target")
    card.get_by_text("Name it").click()
    card.get_by_label("What is it?").fill("Quiet time")
    card.get_by_role("button").click()
    expect(page.locator("#routine-2")).to_contain_text("Named Quiet time")
    assert site.rows("SELECT DISTINCT activity FROM labels") == [("quiet_time",)]


def test_logging_in_and_out(page, database, tmp_path):
    with site_of(database, password_file=password_file(tmp_path)) as site:
        page.goto(f"{site.url}day")
        page.get_by_label("password").fill("not the password")
        tap(page, "Log in")
        expect(page.get_by_role("alert")).to_contain_text("not the password")
        page.get_by_label("password").fill(PASSWORD)
        tap(page, "Log in")
        expect(page.get_by_role("heading", name="Mum")).to_be_visible()
        tap(page, "Log out")
        page.goto(site.url)
        expect(page.get_by_role("heading", name="Log in")).to_be_visible()


def test_a_resident_named_script_stays_text_and_fits_a_phone(page, site):
    site.redescribe(residents={"mum": Resident(name=SCRIPT), "dad": Resident(name='"><img src=x>')})
    site.alert(f"{SCRIPT} has not got up.", resident="mum")
    site.ask("mum", SCRIPT, CLOCK - 7200, CLOCK - 3600)
    site.post("correct", resident="dad", start=SCENARIO.time(4, 9), end=SCENARIO.time(4, 10), activity=SCRIPT)
    for address in (*PAGES, f"day?resident=dad&start={SCENARIO.time(4, 9)}&end={SCENARIO.time(4, 10)}"):
        page.goto(site.url + address)
        expect(page.locator("body")).to_contain_text(SCRIPT)
        expect(page.locator("body script, img")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), address


def test_a_page_left_open_follows_the_home_and_says_when_it_cannot(page, database):
    page.clock.install()
    with site_of(database) as site:
        site.go_live()
        page.goto(site.url)
        expect(page.get_by_role("heading", name="Nothing unusual")).to_be_visible()
        site.alert()
        page.clock.fast_forward(31_000)
        expect(page.get_by_role("heading", name="Please check on the home")).to_be_visible()
    page.clock.fast_forward(31_000)
    expect(page.get_by_text("Cannot reach Kettleon")).to_be_visible()
    expect(page.locator("#headline")).to_be_hidden()


def test_what_is_typed_in_the_set_up_outlasts_a_wait_and_a_visit_to_another_app(page, tmp_path):
    page.clock.install()
    with started(tmp_path / "config.yaml", "--port", 0) as run:
        page.goto(run.awaits(r"Set Kettleon up at (\S+)"))
        page.get_by_label("Your name").fill("Anna")
        tap(page, "Log in")
        page.get_by_label("Its address").fill("http://127.0.0.1:9")
        page.evaluate("() => { window.asked = []; window.fetch = (address) => asked.push(address) }")
        page.clock.fast_forward(31_000)
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        assert page.evaluate("asked") == []  # any other page leads back to this one, afresh
        expect(page.get_by_label("Its address")).to_have_value("http://127.0.0.1:9")


def test_everything_works_under_the_ingress_prefix(page, database):
    failed = []
    page.on("response", lambda response: response.status >= 400 and failed.append(response.url))
    with site_of(database, ingress_from="127.0.0.1") as site, ingress(site.url) as url:
        page.goto(url)
        for name in ("Trends", "Routines", "Alerts", "Sensors", "Now", "Day"):
            page.get_by_role("navigation", name="Pages").get_by_role("link", name=name).click()
        dads_night(page).click()
        tap(page, "That is right")
        expect(page.get_by_role("status")).to_contain_text("Confirmed")
        assert page.url.startswith(url)
    assert not failed
