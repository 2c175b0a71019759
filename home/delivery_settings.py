"""The `notify` section: whom to tell, and how."""

from .section import Section


class DeliverySettings(Section):
    heartbeat_url: str | None = None
