import pytest
from playwright.sync_api import expect

from kettleon.home.clock import DAY
from support.page import PASSWORD, password_file, site_of, tap


@pytest.fixture
def locked(database, tmp_path):
    with site_of(database, password_file=password_file(tmp_path)) as site:
        yield site


def log_in(page, password=PASSWORD):
    page.get_by_label("password").fill(password)
    tap(page, "Log in")


@pytest.mark.browser
def test_logging_in_from_a_link_leads_to_it_even_after_a_wrong_password(page, locked):
    link = f"{locked.url}trends?resident=dad&days=91#wake_time"
    page.goto(link)
    log_in(page, "not the password")
    expect(page.get_by_role("alert")).to_be_visible()
    log_in(page)
    expect(page).to_have_url(link)


@pytest.mark.browser
def test_an_expired_login_asks_for_the_password_and_then_gives_the_file(page, locked):
    page.goto(f"{locked.url}trends?resident=dad")
    log_in(page)
    expect(page.get_by_role("heading", name="Trends")).to_be_visible()
    locked.now += 31 * DAY
    page.get_by_role("link", name="Measures as CSV").click()
    with page.expect_download() as event:
        log_in(page)
    assert event.value.suggested_filename == "kettleon-dad-daily_measures.csv"
    assert event.value.path().read_text("utf-8-sig").startswith("day,resident,measure")
    expect(page.get_by_role("heading", name="You are logged in")).to_be_visible()


def test_a_script_is_told_that_it_did_not_get_its_file(locked):
    assert locked.get("export", view="alerts").status_code == 403


def test_a_form_sent_after_the_login_expired_leads_back_to_its_page(locked):
    headers = {"Origin": locked.url.rstrip("/"), "Referer": f"{locked.url}day?date=2024-01-10"}
    assert locked.client.post("skip", headers=headers).url.params["next"] == "day?date=2024-01-10"


@pytest.mark.parametrize("wanted", ["//other.example", "https://other.example", "/\\other.example", "../x", "a\nb"])
def test_the_login_leads_only_to_the_pages_own_addresses(locked, wanted):
    headers, query = {"Origin": locked.url.rstrip("/")}, {"next": wanted}
    reply = locked.client.post(
        "login", params=query, data={"password": PASSWORD}, headers=headers, follow_redirects=False
    )
    assert reply.headers["location"] == "./"
