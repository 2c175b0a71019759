"""What a new config starts from. Whoever opens it later finds each section explained."""

import os
from pathlib import Path

TEMPLATE = """\
# Kettleon's config. Edit it here or on the settings page: the service takes up a change, and
# `kettleon doctor` checks it.
name:  # the home, in the title of every message
timezone:
database:
home_assistant:

# The key stays in the database, so keep it; the name is what messages say.
residents:
pets:  # those that set off motion sensors

# kind: bedroom, bathroom, kitchen, living, hall, office or other. `owner: KEY` if it is one person's.
rooms:

# kind: motion, door, pressure, item, appliance, presence or vacuum. `object: exit` marks an outer door.
# An `owner` helps most in telling residents apart. `inverted: true` is for one that is off when in use, and
# `threshold` is the reading above which an appliance is in use. The other kinds are `temperature`, and
# `alarm` with the object sos, fall, smoke, co, gas or leak.
sensors:

# Caregivers are told in this order until one answers, as in
#   caregivers: {daughter: {channels: [notify.mobile_app_daughter]}}
# A channel is a notify service, a notify entity or an Apprise URL; give someone an Apprise URL too, since only that
# works while Home Assistant is down.
notify:

# Asking for a sign of life before alarming, as in {speakers: [media_player.kitchen], lights: [light.lounge]}.
# Tell the residents first.
check_in:

# storage: {keep_days: 730}  # by default nothing is ever deleted
"""


def usual_database(config: Path) -> str:
    """In the folder that systemd or the app's manifest gives, or else beside the config."""
    state = os.environ.get("STATE_DIRECTORY")
    return str(Path(state, "home.db")) if state else f"{config.stem.replace('config', 'home')}.db"
