"""Mail, chat, SMS and webhooks, through Apprise."""

from __future__ import annotations

import logging
from copy import copy

from apprise import Apprise, AppriseAsset, NotifyBase, NotifyFormat, NotifyType
from apprise.plugins.custom_form import NotifyForm
from apprise.plugins.custom_json import NotifyJSON

from ...home.errors import ConfigError
from ...home.messages import DeliveryError, Message, without_buttons

TIMEOUT = 30  # seconds; Apprise's own limit is a minute, for which one dead server would hold up every other message

# Apprise takes a priority only from the URL, in each service's own terms. These are the highest, by plugin.
URGENT_OPTIONS = {
    "NotifyBark": "level=critical",
    "NotifyGotify": "priority=emergency",
    "NotifyJira": "priority=emergency",
    "NotifyJoin": "priority=emergency",
    "NotifyLametric": "priority=critical",
    "NotifyNtfy": "priority=max",
    "NotifyOpsgenie": "priority=emergency",
    "NotifyProwl": "priority=emergency",
    "NotifyPushover": "priority=emergency&interval=60&expire=300",  # it rings on until then, even once an alert is over
    "NotifyPushSafer": "priority=emergency",
    "NotifySimplePush": "priority=critical",
    "NotifySMSEagle": "priority=high",
    "NotifyWirePusher": "priority=emergency",
}

# Apprise masks addresses in its log only by guesswork, and quotes servers' replies; urllib3 logs each request's path.
for _name in ("apprise", "urllib3", "urllib3_future"):
    logging.getLogger(_name).setLevel(logging.CRITICAL)


class AppriseUrl:
    def __init__(self, url: str, place: str, page_url: str | None) -> None:
        """`place` says where the config has the URL."""
        self._ordinary = self._urgent = _instantiate(url, place)
        if options := URGENT_OPTIONS.get(type(self._ordinary).__name__):
            self._urgent = _instantiate(f"{url}{'&' if '?' in url else '?'}{options}", place)  # the last value wins
        self._page_url = page_url

    def send(self, message: Message) -> None:
        service = self._urgent if message.urgent else self._ordinary
        if message.facts and isinstance(service, NotifyJSON | NotifyForm):
            service = _with_facts(service, message.facts)
        result = Apprise(service, asset=service.asset).notify(
            without_buttons(message, self._page_url),
            message.title,
            NotifyType.FAILURE if message.urgent else NotifyType.WARNING if message.buttons else NotifyType.INFO,
            body_format=NotifyFormat.TEXT,  # with none named, the body goes unescaped to services that read HTML
            timeout=TIMEOUT,
        )
        with result:
            if not result:
                cause = "did not answer in time" if result.timeout_count else "refused, or could not be reached"
                raise DeliveryError(f"the service {cause}")


def _with_facts(webhook: NotifyJSON | NotifyForm, facts: dict[str, object]) -> NotifyBase:
    """Apart from Apprise's own fields, which a URL may rename: JSON has them under `alert`, a form as `alert_*`."""
    fields = {"alert": facts} if isinstance(webhook, NotifyJSON) else {f"alert_{k}": v for k, v in facts.items()}
    webhook = copy(webhook)
    webhook.payload_extras = fields | webhook.payload_extras
    return webhook


def _instantiate(url: str, place: str) -> NotifyBase:
    # With no masks, messages link to no images on the internet.
    asset = AppriseAsset(app_id="Kettleon", app_desc="Kettleon", app_url="", image_url_mask="", image_url_logo="")
    service = Apprise.instantiate(url, asset)
    if service is None:
        raise ConfigError(f"{place}: Apprise cannot use this URL; compare it with Apprise's page for that service")
    service.optional = False  # `?optional=yes` reports a failure as success, which would skip the next channel
    return service
