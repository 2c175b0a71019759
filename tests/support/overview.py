"""The overview and its page in this process, on a clock that the test moves, and simulated homes for it to hear."""

import time
from contextlib import closing, contextmanager

import httpx

from kettleon.daemon.job_failures import JobFailures
from kettleon.daemon.overview import Overview
from kettleon.home.overview import OverviewConfig
from kettleon.store.database import Store
from kettleon.store.logins import Logins
from kettleon.store.moments import to_text
from kettleon.web.overview import build_overview
from kettleon.web.server import serving_app

from .waiting import wait_until


def status(name, verdict="fine", *alerts, **more):
    return {"name": name, "verdict": verdict, "time": to_text(time.time()), "alerts": alerts, **more}


def alert(severity="urgent", message="No sign of movement for 5 hours.", **more):
    known = {"id": 7, "raised_at": to_text(time.time() - 600), "kind": "inactivity", "ticket": "t"}
    return known | {"severity": severity, "message": message, **more}


class Desk:
    def __init__(self, config, store):
        self.store, self.ahead, self.url, self.client = store, 0, None, None
        self.overview = Overview(config, store, JobFailures(store), lambda: time.time() + self.ahead)

    def invite(self, name, role="answer", homes=None):
        return f"{self.url}join?token={Logins.beside(self.store.path).invite(name, role, time.time(), homes)}"

    def join(self, *login, **homes):
        self.client.cookies.clear()
        self.post(self.invite(*login, **homes))

    def post(self, address, **form):
        return self.client.post(address, data=form, headers={"Origin": self.url.rstrip("/")})

    def homes(self):
        return {home["id"]: home for home in self.client.get("homes.json").json()["homes"]}

    def until(self, home, need):
        return wait_until(lambda: (found := self.homes()[home])["need"] == need and found)

    def wait(self, minutes):
        """Its jobs run before and after."""
        for step in (0, minutes * 60):
            self.ahead += step
            self.overview.watch()
            self.overview.deliver()

    @property
    def is_connected(self):
        return bool(self.overview._connection.session)


@contextmanager
def open_desk(folder, broker, homes=("elm", "oak"), **settings):
    """With a manager logged in."""
    given = {"timezone": "UTC", "database": folder / "overview.db", "web": {"port": 0}, **settings}
    config = OverviewConfig(mqtt=broker.settings("overview"), homes=homes, **given)
    with Store(config.database, "create") as store:
        desk = Desk(config, store)
        desk.overview._connection.start()
        with (
            closing(desk.overview._connection),
            serving_app(build_overview(desk.overview, store), config.web) as desk.url,
            httpx.Client(base_url=desk.url, follow_redirects=True, trust_env=False, timeout=60) as desk.client,
        ):
            wait_until(lambda: desk.is_connected)
            desk.join(f"Manager {time.time_ns()}", "manage")
            yield desk
