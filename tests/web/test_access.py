import socket
from urllib.parse import urlsplit

import pytest

from kettleon.home.clock import DAY
from kettleon.home.errors import ConfigError
from kettleon.home.settings import WebSettings
from kettleon.store.logins import Logins
from kettleon.web.access import passwords
from kettleon.web.access.passwords import PasswordHash
from kettleon.web.access.shared_password import (
    GUESS_WINDOW,
    GUESSES_AN_ADDRESS,
    GUESSES_IN_ALL,
    SharedPassword,
    TooManyGuessesError,
)
from kettleon.web.server import check_settings, serving
from support.page import PAGES, PASSWORD, client_of, ingress, password_file, site_of

MODE = {"mode": "away", "hours": 1}


@pytest.fixture(autouse=True)
def _cheap_hashes(monkeypatch):
    monkeypatch.setitem(passwords._COST, "n", 2)


@pytest.fixture
def locked(database, tmp_path):
    with site_of(database, password_file=password_file(tmp_path), allowed_hosts=("care.example",)) as site:
        yield site


def is_in(site):
    return site.get("").url.path == "/"


@pytest.mark.parametrize("wider", [{"host": "0.0.0.0"}, {"allowed_hosts": ["a.example"]}])
def test_reaching_beyond_this_computer_needs_a_login(wider, database):
    with site_of(database, **wider) as site:
        replies = [site.get(page) for page in (*PAGES, "export?view=events", "people")]
        assert {(reply.url.path, reply.status_code) for reply in replies} == {("/login", 403)}
        site.join("Anna", "view")
        assert is_in(site)


def test_a_password_in_plain_text_is_refused(tmp_path):
    (tmp_path / "password").write_text(PASSWORD)
    with pytest.raises(ConfigError, match="holds no password hash"):
        check_settings(WebSettings(password_file=tmp_path / "password"))


def test_a_busy_port_is_named(site):
    with pytest.raises(ConfigError, match="in use"), serving(site.store, WebSettings(port=urlsplit(site.url).port)):
        pass


def test_nothing_is_shown_or_changed_before_logging_in(locked):
    assert {locked.get(page).url.path for page in (*PAGES, "export?view=events", "no/such/page")} == {"/login"}
    locked.post("mode", **MODE)
    assert locked.rows("SELECT * FROM answer_rows") == []


def test_a_session_ends_on_logging_out_even_if_its_cookie_was_kept(locked):
    cookie = locked.post("login", password=PASSWORD).history[0].headers["set-cookie"]
    assert "HttpOnly" in cookie
    assert is_in(locked)
    locked.post("logout")
    assert not is_in(locked)


def test_a_session_ends_with_time_and_with_a_new_password(locked, tmp_path):
    locked.post("login", password=PASSWORD)
    locked.now += 31 * DAY
    assert not is_in(locked)
    locked.post("login", password=PASSWORD)
    assert is_in(locked)
    (tmp_path / "password").write_text(PasswordHash.of("a different one").line())
    assert not is_in(locked)


def test_guesses_are_limited_for_a_while(locked):
    assert {locked.post("login", password="wrong").status_code for _ in range(GUESSES_AN_ADDRESS)} == {403}
    assert locked.post("login", password=PASSWORD).status_code == 429
    locked.now += GUESS_WINDOW
    assert locked.post("login", password=PASSWORD).url.path == "/"


def test_guesses_from_many_addresses_are_limited_too(tmp_path):
    logins = SharedPassword(password_file(tmp_path), Logins(tmp_path / "logins"))
    for address in range(GUESSES_IN_ALL):
        logins.log_in("wrong", str(address), now=0)
    with pytest.raises(TooManyGuessesError):
        logins.log_in(PASSWORD, "another", now=0)


def test_only_known_host_names_are_answered(locked):
    expected = {"localhost:8099": 200, "[::1]": 200, "Care.Example": 200, "other.example": 400, "[": 400}
    assert {host: locked.client.get("login", headers={"Host": host}).status_code for host in expected} == expected


def test_a_proxy_cannot_publish_a_page_that_has_no_password(site):
    assert site.client.get("", headers={"X-Forwarded-For": "127.0.0.1"}).status_code == 403


def test_forms_from_other_sites_change_nothing(site):
    foreign = [{}, {"Origin": "null"}, {"Origin": "http://127.0.0.1:1"}, {"Sec-Fetch-Site": "same-site"}]
    assert {site.client.post("mode", data=MODE, headers=headers).status_code for headers in foreign} == {403}
    assert site.rows("SELECT * FROM answer_rows") == []


def test_replies_are_neither_cached_nor_framed_and_run_no_inline_script(site):
    headers = site.get("").headers
    assert headers["cache-control"] == "no-store"
    assert all(rule in headers["content-security-policy"] for rule in ("script-src 'self';", "frame-ancestors 'none'"))


def test_oversized_requests_are_refused(site):
    origin = {"Origin": site.url.rstrip("/"), "Content-Type": "application/x-www-form-urlencoded"}
    assert site.post("correct", activity="x" * 20_000).status_code == 413
    assert site.client.post("correct", content=iter([b"x" * 20_000]), headers=origin).status_code == 413
    assert site.get("day", date="x" * 9_000).status_code == 414
    with socket.create_connection(("127.0.0.1", urlsplit(site.url).port), timeout=60) as connection:
        connection.sendall(b"GET / HTTP/1.1\r\nCookie: " + b"x" * 40_000)
        assert connection.recv(100).startswith(b"HTTP/1.1 400")
    assert site.get("").status_code == 200


def test_behind_ingress_forms_and_redirects_keep_the_prefix(database):
    with site_of(database, ingress_from="127.0.0.1") as site, ingress(site.url) as url, client_of(url) as client:
        origin = {"Origin": f"http://{urlsplit(url).netloc}"}
        reply = client.post("mode", data=MODE, headers=origin)
        assert (reply.status_code, str(reply.url)) == (200, url)
        assert "frame-ancestors 'self'" in reply.headers["content-security-policy"]


def test_behind_ingress_only_the_supervisor_is_answered(database):
    with site_of(database, ingress_from="127.0.0.2") as site:
        assert site.client.get("", headers={"X-Forwarded-For": "127.0.0.2"}).status_code == 403
