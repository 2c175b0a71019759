"""The `alerts` section: what to watch for, and how readily to speak."""

from .section import Section


class AlertSettings(Section):
    drift_alerts_per_month: float = 0.5
