"""A database and a courier on a clock that the test moves."""

from datetime import UTC, datetime

from kettleon.daemon.alert_sender import AlertSender, Directory
from kettleon.home.alerts import Alert, Resolution
from kettleon.home.config import Config
from kettleon.home.messages import DeliveryError
from kettleon.store.alerts import raise_alert, resolve_alert
from kettleon.store.description import save_home

NOON = datetime(2027, 3, 2, 12, tzinfo=UTC).timestamp()
FAMILY = {
    "anna": {"channels": ["notify.mobile_app_anna", "notify.mobile_app_tablet"]},
    "ben": {"channels": ["notify.mobile_app_ben"]},
}


class PostOffice:
    """It stands in for Home Assistant too, unless it is given one."""

    def __init__(self, store, home_assistant=None, timezone="UTC", now=NOON, **notify):
        self.store, self.now, self.start = store, now, now
        self.config = Config(
            timezone=timezone,
            residents={"mum": {"name": "Mum"}},
            home_assistant={"url": "http://127.0.0.1"},
            notify={"caregivers": FAMILY, **notify},
        )
        self.refusing, self.tried, self.sent, self.events = set(), [], [], []
        self._home_assistant = home_assistant or self
        with store.writing() as connection:
            save_home(connection, self.config.home)
        self.restart()

    def restart(self):
        self.courier = AlertSender(Directory.of(self.config, self._home_assistant), self.store)

    def reconfigure(self, **notify):
        self.config = Config.model_validate({**dict(self.config), "notify": notify})
        self.courier.directory = Directory.of(self.config, self._home_assistant)

    def raise_alert(self, kind="inactivity", severity="urgent", message="Nothing has moved.", deliver=True):
        with self.store.writing() as connection:
            raise_alert(connection, Alert(self.now, kind, kind, severity, message, "mum"), deliver)

    def resolve(self, kind="inactivity", message=""):
        with self.store.writing() as connection:
            resolve_alert(connection, Resolution(self.now + 0.001, kind, message))  # it must follow the alert

    def wait(self, seconds, every=60):
        """Works now, and then every so often up to the end."""
        end = self.now + seconds
        self.courier.work(self.now)
        while self.now < end:
            self.now += every
            self.courier.work(self.now)

    def tap(self, title):
        """On the latest message."""
        (action,) = [button["action"] for button in self.sent[-1]["data"]["actions"] if button["title"] == title]
        self.courier.on_action(action, self.now)

    def call_service(self, domain, service, data):
        phone = service.removeprefix("mobile_app_")
        self.tried.append((self.now - self.start, phone))
        if phone in self.refusing:
            raise DeliveryError("refused")
        self.sent.append(data)

    def fire_event(self, event_type, data):
        self.events.append(data)
