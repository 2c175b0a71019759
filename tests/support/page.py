"""A small simulated home behind the real page, on loopback."""

import shutil
import threading
from contextlib import contextmanager
from functools import cache
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import httpx

from kettleon.daemon.routines import refresh
from kettleon.evaluation.simulator import Scenario, simulate
from kettleon.home.alerts import Alert
from kettleon.home.people import Contact, HomeAssistantUser
from kettleon.home.settings import WebSettings
from kettleon.store.alerts import alert_rows, raise_alert
from kettleon.store.database import Store
from kettleon.store.description import read_home, save_home
from kettleon.store.estimates import episode_rows, question_rows
from kettleon.store.logins import Logins
from kettleon.store.sensors import fault_rows
from kettleon.store.service import write_service
from kettleon.web.access.passwords import PasswordHash
from kettleon.web.server import serving
from support.pipeline import replay_into, rows

SCENARIO = Scenario(days=5, timezone="Pacific/Auckland")  # 8 to 12 January 2024, 13 hours ahead of UTC
CLOCK = SCENARIO.time(4, 20)
PASSWORD = "three cups of tea"
PAGES = ("", "day", "trends", "routines", "alerts", "sensors", "report")
ADMIN, LODGER = HomeAssistantUser("a1", "Zoë", is_admin=True), HomeAssistantUser("b2", "Tom", is_admin=False)


@cache
def _replayed():
    folder, simulation = TemporaryDirectory(), simulate(SCENARIO)
    path = replay_into(Path(folder.name, "home.db"), simulation.home, simulation.events.between(0, CLOCK), CLOCK)
    with Store(path) as store:
        refresh(store, CLOCK)
        with store.writing() as connection:  # each test adds those that it needs
            for table in (alert_rows, question_rows, fault_rows, episode_rows):
                connection.execute(table.delete())
    return folder, path


def recorded_home(folder):
    """The path of a copy of its own."""
    return Path(shutil.copy(_replayed()[1], folder))


def password_file(folder):
    (folder / "password").write_text(PasswordHash.of(PASSWORD).line())
    return folder / "password"


class Site:
    def __init__(self, store):
        self.store, self.now, self.url, self.client = store, CLOCK + 20, None, None
        self.logins = Logins.beside(store.path)

    def get(self, address, **query):
        return self.client.get(address, params=query or None)

    def post(self, address, **form):
        return self.client.post(address, data=form, headers={"Origin": self.url.rstrip("/")})

    def invite(self, name, role):
        return f"{self.url}join?token={self.logins.invite(name, role, self.now)}"

    def join(self, name, role):
        """Logs `client` in."""
        self.client.cookies.clear()
        return self.post(self.invite(name, role))

    def rows(self, query, *parameters):
        return rows(self.store.path, query, *parameters)

    def write(self, function, *arguments, **options):
        with self.store.writing() as connection:
            return function(connection, *arguments, **options)

    def insert(self, table, **row):
        self.write(lambda connection: connection.execute(table.insert(), row))

    def go_live(self):
        self.write(write_service, heard_at=CLOCK)

    def redescribe(self, **changes):
        self.write(lambda connection: save_home(connection, read_home(connection).model_copy(update=changes)))

    def alert(self, message="Nothing has stirred since 15:00.", kind="inactivity", severity="urgent", **details):
        self.write(raise_alert, Alert(CLOCK - 600, message, kind, severity, message, **details), deliver=False)
        return self.rows("SELECT max(id) FROM alerts")[0][0]

    def ask(self, resident, activity, start, end):
        self.insert(
            question_rows, resident=resident, activity=activity, started_at=start, ended_at=end, dismissed=False
        )

    def activity_at(self, resident, moment):
        holding = "julianday(?, 'unixepoch') BETWEEN julianday(started_at) AND coalesce(julianday(ended_at), 9e9)"
        [(activity,)] = self.rows(f"SELECT activity FROM activities WHERE resident = ? AND {holding}", resident, moment)
        return activity


def tap(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def double_tap(page, name):
    """The first tap's request arrives, and the browser drops its reply, with any cookie, for the second's."""
    button = page.get_by_role("button", name=name, exact=True)
    address, fields = button.evaluate("b => [b.form.action, [...new FormData(b.form, b)]]")
    cookies = {cookie["name"]: cookie["value"] for cookie in page.context.cookies()}
    headers = {"Sec-Fetch-Site": "same-origin", "Referer": page.url}
    httpx.post(address, data=dict(fields), headers=headers, cookies=cookies, trust_env=False, timeout=60)
    button.click()


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def client_of(url):
    """Patient, and with no idle connection that the server might close just as it is used again."""
    limits = httpx.Limits(max_keepalive_connections=0)
    return httpx.Client(base_url=url, follow_redirects=True, trust_env=False, verify=False, timeout=60, limits=limits)


@contextmanager
def site_of(database, ask_users=lambda: (ADMIN, LODGER), contact=Contact, **settings):
    with Store(database) as store:
        site = Site(store)
        with (
            serving(store, WebSettings(port=0, **settings), lambda: site.now, ask_users, contact) as site.url,
            client_of(site.url) as site.client,
        ):
            yield site


@contextmanager
def ingress(url, prefix="/api/hassio_ingress/some-token", user=ADMIN):
    """Stands in for Home Assistant's proxy: it takes the prefix off, names it in a header, and rewrites nothing."""

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            if not self.path.startswith(f"{prefix}/"):
                return self.send_error(404)
            added = {"X-Ingress-Path": prefix, "X-Forwarded-Host": self.headers["Host"], "X-Forwarded-For": "127.0.0.1"}
            if user:
                added |= {"X-Remote-User-Id": user.id, "X-Remote-User-Display-Name": user.name.encode()}
            upstream = HTTPConnection(urlsplit(url).netloc)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            upstream.request(self.command, self.path.removeprefix(prefix), body, {**self.headers, **added})
            reply = upstream.getresponse()
            self.send_response(reply.status)
            for name, value in reply.getheaders():
                if name != "transfer-encoding":
                    self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.read())
            return upstream.close()

        def do_POST(self):
            self.do_GET()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{prefix}/"
        finally:
            server.shutdown()
