"""Check-ins in the real Home Assistant, with devices that only report what they are made to do."""

import json

import pytest

from kettleon.adapters.home_assistant.check_in import BLINKS, play
from kettleon.adapters.home_assistant.client import HomeAssistant
from kettleon.home.settings import CheckInSettings, HomeAssistantSettings
from support.ha_up import RealHomeAssistant

pytestmark = pytest.mark.home_assistant

WORDS = "Is {{ 1 + 1 }} well?"
DEVICES = '''
from homeassistant.components import assist_satellite, light, media_player, tts
from homeassistant.exceptions import HomeAssistantError


class Named:
    _attr_should_poll = False

    def __init__(self, name, **attributes):
        self._attr_name = self._attr_unique_id = name
        for key, value in attributes.items():
            setattr(self, f"_attr_{key}", value)

    def report(self, what):
        self.hass.bus.async_fire("done", {"by": self.entity_id, "what": what})


class Voice(Named, tts.TextToSpeechEntity):
    _attr_default_language, _attr_supported_languages = "en", ["en"]

    async def async_get_tts_audio(self, message, language, options):
        if self.name == "offline":
            raise HomeAssistantError("no network")
        self.report(message)
        return "mp3", b"sound"


class Player(Named, media_player.MediaPlayerEntity):
    _attr_state = media_player.MediaPlayerState.IDLE
    _attr_supported_features = media_player.MediaPlayerEntityFeature.PLAY_MEDIA

    async def async_play_media(self, media_type, media_id, **_):
        self.report(media_id.partition("?")[0])


class Satellite(Named, assist_satellite.AssistSatelliteEntity):
    _attr_supported_features = assist_satellite.AssistSatelliteEntityFeature.ANNOUNCE

    async def async_announce(self, announcement):
        self.report(announcement.message)

    def on_pipeline_event(self, event): ...
    def async_get_configuration(self): ...
    async def async_set_configuration(self, config): ...


class Bulb(Named, light.LightEntity):
    """Like some dimmers, it comes on at full brightness unless told otherwise."""

    _attr_color_mode, _attr_supported_color_modes = light.ColorMode.BRIGHTNESS, {light.ColorMode.BRIGHTNESS}

    async def async_turn_on(self, brightness=255, **_):
        self._attr_is_on, self._attr_brightness = True, brightness
        self.report("on")
        self.async_write_ha_state()

    async def async_turn_off(self, **_):
        self._attr_is_on = False
        self.report("off")
        self.async_write_ha_state()


async def async_setup(hass, config):
    for domain, entities in {
        "tts": [Voice("local"), Voice("offline")],
        "media_player": [
            Player("kitchen"), Player("muted", is_volume_muted=True), Player("unplugged", available=False)
        ],
        "assist_satellite": [Satellite("hall")],
        "light": [Bulb("dim", is_on=True, brightness=40), Bulb("dark", is_on=False)],
    }.items():
        await hass.data["entity_components"][domain].async_add_entities(entities)
    return True
'''


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ha")
    integration = folder / "custom_components" / "devices"
    integration.mkdir(parents=True)
    (integration / "__init__.py").write_text(DEVICES)
    needs = ["assist_satellite", "light", "media_player", "tts"]
    manifest = {"domain": "devices", "name": "Devices", "version": "1.0.0", "dependencies": needs}
    (integration / "manifest.json").write_text(json.dumps(manifest))
    group = {"platform": "group", "name": "both", "entities": ["light.dim", "light.dark"]}
    with RealHomeAssistant(folder, devices={"devices": {}, "light": [group]}) as real:
        yield real


def played(real, **settings):
    """The errors, and what each device did. It needs no administrator's token."""
    reach = HomeAssistantSettings(url=real.url)
    with HomeAssistant(reach, real.token).connect() as listener:
        listener.command("subscribe_events", event_type="done")
        errors = play(HomeAssistant(reach, real.user_token), CheckInSettings(**settings), WORDS, lambda _: None)
        listener.drain()
        done = {}
        for event in listener.events():
            done.setdefault(event["data"]["by"], []).append(event["data"]["what"])
    return errors, done


def test_a_media_player_is_given_the_words_in_the_first_voice(real):
    errors, done = played(real, speakers=["media_player.kitchen"])
    assert errors == {"media_player.kitchen": None}
    assert done == {"tts.local": [WORDS], "media_player.kitchen": ["media-source://tts/tts.local"]}


def test_a_satellite_announces_them(real):
    errors, done = played(real, speakers=["assist_satellite.hall"])
    assert errors == {"assist_satellite.hall": None}
    assert done["assist_satellite.hall"] == [WORDS]


@pytest.mark.parametrize("lights", [["light.dim", "light.dark"], ["light.both"]])
def test_lights_blink_and_are_left_as_they_were(real, lights):
    errors, done = played(real, lights=lights)
    assert errors == dict.fromkeys(lights)
    assert done == {"light.dim": ["off", "on"] * BLINKS, "light.dark": ["on", "off"] * BLINKS}
    dim, dark = (real.request(f"states/light.{name}") for name in ("dim", "dark"))
    assert (dim["state"], dim["attributes"]["brightness"], dark["state"]) == ("on", 40, "off")


@pytest.mark.parametrize(
    ("speaker", "voice", "complaint"),
    [
        ("muted", "local", "it is muted"),
        ("unplugged", "local", "it is unavailable"),
        ("nowhere", "local", "Home Assistant has no such entity"),
        ("kitchen", "offline", "tts.offline gave no speech"),
        ("kitchen", "nobody", "tts.nobody is not available"),
    ],
)
def test_what_home_assistant_calls_a_success_though_nothing_was_heard_is_an_error(real, speaker, voice, complaint):
    speaker, voice = f"media_player.{speaker}", f"tts.{voice}"
    real.request("services/tts/speak", {"entity_id": voice, "media_player_entity_id": speaker, "message": "Sent"})
    errors, done = played(real, speakers=[speaker], lights=["light.dark"], tts=voice)
    assert errors == {speaker: complaint, "light.dark": None}
    assert speaker not in done
