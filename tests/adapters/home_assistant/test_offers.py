import copy

import pytest

from kettleon.adapters.config_file.edit import ConfigFile
from kettleon.adapters.config_template import TEMPLATE
from kettleon.adapters.home_assistant.client import HomeAssistant
from kettleon.adapters.home_assistant.offers import Reservation, add_offers, find_offers
from kettleon.adapters.home_assistant.survey import Entity, survey
from kettleon.adapters.room_words import kind_of_room
from kettleon.home.config import Home
from kettleon.home.limits import MAX_SENSORS
from kettleon.home.phrases import the_room, the_sensor
from kettleon.home.settings import HomeAssistantSettings
from support.ha_up import RealHomeAssistant

COUPLE = {"residents": {"mum": {"name": "Mum"}, "dad": {"name": "Dad"}}}


def entity(key, area=None, device_class="motion", name=None, unit=None, device=None):
    return Entity(key, name or key, area, device_class, unit, device, "off")


def offered(entities, config=COUPLE, **known):
    return {offer.entity: offer for offer in find_offers(entities, config, **known)}


def test_a_new_config_keeps_home_assistants_names_and_the_templates_comments(tmp_path):
    entities = [entity("binary_sensor.a", "Dad's study", name="Desk\nlamp #1"), entity("binary_sensor.b", "Hall")]
    file = ConfigFile(tmp_path / "config.yaml", TEMPLATE)
    values = file.values() | COUPLE
    add_offers(values, find_offers(entities, values))
    config = file.save(values)
    assert config.sensor_name("binary_sensor.a") == "Desk lamp #1"
    assert values["rooms"] == {
        "dads_study": {"kind": "office", "name": "Dad's study", "owner": "dad"},
        "hall": {"kind": "hall"},
    }
    assert "# kind: bedroom" in file.text


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        ("bathroom", "Downstairs loo, Bedroom en-suite, Gäste-WC, Elternbad, Salle d'eau, Baño, Łazienka, Ванная"),
        ("bedroom", "Bedroom2, Schlafzimmer, Chambre d'amis, Camera da letto, Soveværelse, Ložnice, Υπνοδωμάτιο"),
        ("kitchen", "Küche, KUECHE, Keuken, Cocina, Kök, Kjøkken, Keittiö, Κουζίνα, Kitchen diner"),
        ("living", "Sitting room, Wohnzimmer, Salle à manger, Salón, Soggiorno, Woonkamer, Гостиная"),
        ("hall", "Upstairs landing, Hausflur, Entrée, Pasillo, Ingresso, Przedpokój, Передпокій"),
        ("office", "Büro, Bureau, Despacho"),
        ("other", "Waschküche, Bijkeuken, Garage"),
        (None, "Upstairs, Annexe, Security camera, 居間"),
    ],
)
def test_an_area_is_understood_or_left_to_be_asked(kind, names):
    assert {name: kind_of_room(name) for name in names.split(", ")} == dict.fromkeys(names.split(", "), kind)


def test_what_has_no_area_is_put_only_in_a_room_that_its_name_gives():
    offers = offered(
        [
            entity("binary_sensor.a", "Sitting room"),
            entity("binary_sensor.b", "Bedroom 1"),
            entity("binary_sensor.c", "Bedroom 2"),
            entity("media_player.samsung", device_class="tv", name="Samsung TV"),
            entity("media_player.lounge_tv", device_class="tv"),
            entity("media_player.bedroom_tv", device_class="tv"),
            entity("binary_sensor.bedroom_2_pir"),
            entity("binary_sensor.pir"),
        ]
    )
    rooms = [offer.sensor.room for offer in offers.values()][3:]
    assert rooms == [None, "sitting_room", None, "bedroom_2", None]
    assert [offer.doubt for offer in offers.values() if offer.doubt] == [Reservation.NO_ROOM]


def test_what_the_config_has_is_neither_offered_nor_changed():
    config = {
        "rooms": {"front": {"kind": "living", "owner": "mum"}, "garden_room": None},
        "sensors": {"Binary_Sensor.A": {"kind": "item", "room": "front", "formerly": ["binary_sensor.old"]}},
    } | COUPLE
    config["sensors"]["binary_sensor.was"] = {"kind": "motion"}
    entities = [entity(f"binary_sensor.{key}", "Lounge") for key in ("a", "old", "now", "new", "removed")]
    known = {"removed": ["binary_sensor.removed"], "renamed": {"binary_sensor.was": "binary_sensor.now"}}
    offers, before = offered(entities, config, **known), copy.deepcopy(config)
    assert {key: offer.doubt for key, offer in offers.items()} == {
        "binary_sensor.new": None,
        "binary_sensor.removed": Reservation.REMOVED,
    }
    add_offers(config, [offers["binary_sensor.new"], *offered(entities[:1]).values()])
    assert config["sensors"].pop("binary_sensor.new") == {"kind": "motion", "room": "front"}
    assert config == before


def test_a_reading_that_the_config_has_stands_for_its_device():
    radar = [
        entity(f"binary_sensor.radar_{part}", "Hall", device_class, device="radar")
        for part, device_class in (("moving_target", "motion"), ("presence", "occupancy"))
    ]
    (offer,) = find_offers(radar, {"sensors": {"binary_sensor.radar_presence": {"kind": "motion"}}})
    assert (offer.doubt, offer.same_as) == (Reservation.DUPLICATE, "binary_sensor.radar_presence")


def test_no_more_are_taken_than_can_be_followed_and_an_alarm_is_not_the_one_to_give_way():
    sensors = {f"m{number}": {"kind": "motion"} for number in range(MAX_SENSORS - 1)}
    offers = offered(
        [entity("binary_sensor.a", "Hall"), entity("binary_sensor.b", "Hall", "smoke")], {"sensors": sensors}
    )
    assert [offer.doubt for offer in offers.values()] == [Reservation.TOO_MANY, None]


def test_wall_switches_and_contacts_are_taken_and_lights_only_offered():
    offers = offered(
        [
            entity("switch.hall_wall_switch", "Hall", None),
            entity("event.dimmer_button_1", "Hall", "button"),
            entity("binary_sensor.multi_opening", "Hall", "opening"),
            entity("binary_sensor.a", "Küche", "window", name="Terrassentür"),
            entity("binary_sensor.b", "Küche", "opening", name="Küchenfenster"),
            entity("switch.boiler", "Hall", None),
            entity("lock.washer_child_lock", "Küche", None),
            entity("light.ceiling", "Hall", None),
            entity("light.for_check_ins", "Hall", None),
            entity("switch.lamp", "Hall", None),
            entity("event.loose_switch", None, "button"),
        ],
        {"check_in": {"lights": ["light.for_check_ins"]}},
    )
    assert {key: (offer.sensor.object or offer.sensor.kind, offer.doubt) for key, offer in offers.items()} == {
        "switch.hall_wall_switch": ("item", None),
        "event.dimmer_button_1": ("item", None),
        "binary_sensor.multi_opening": ("door", None),
        "binary_sensor.a": ("exit", None),
        "light.ceiling": ("item", Reservation.NOT_BY_HAND),
        "switch.lamp": ("item", Reservation.NOT_BY_HAND),
        "event.loose_switch": ("item", Reservation.NO_ROOM),
    }


def test_a_lock_stands_for_a_door_that_has_no_contact():
    locks = [entity(f"lock.{name}", area, None) for name, area in (("nuki", "Hall"), ("back_door", None), ("a", None))]
    assert [(offer.sensor.object, offer.doubt) for offer in offered(locks).values()] == [
        ("exit", None),
        ("exit", None),
        (None, Reservation.NO_ROOM),
    ]
    offers = offered([*locks[:2], entity("binary_sensor.front_door", "Hall", "door")])
    assert [offer.same_as for offer in offers.values()] == ["binary_sensor.front_door", None, None]


def test_messages_use_home_assistants_names():
    values = copy.deepcopy(COUPLE)
    entities = [entity("binary_sensor.a", "Dad's study"), entity("binary_sensor.b", "Küche", name="Herd links")]
    add_offers(values, find_offers(entities, values))
    home = Home.model_validate(values)
    assert [the_room(home, key) for key in home.rooms] == ["Dad's study", "the Küche"]
    assert [the_sensor(home, key) for key in home.sensors] == [
        "Dad's study motion sensor",
        "the Herd links in the Küche",
    ]


@pytest.mark.home_assistant
def test_what_the_real_home_assistant_has(tmp_path):
    def thing(name, **more):
        return {"name": name, "unique_id": name, **more}

    template = {
        "lock": [thing("Back door", lock=[], unlock=[], optimistic=True)],
        "switch": [thing("Wall switch", turn_on=[], turn_off=[])],
        "light": [thing("Ceiling", turn_on=[], turn_off=[])],
        "binary_sensor": [thing("Contact", state="off", device_class="opening")],
    }
    with (
        RealHomeAssistant(tmp_path, more={"template": [template]}) as server,
        HomeAssistant(HomeAssistantSettings(url=server.url), server.token).connect() as connection,
    ):
        area = connection.command("config/area_registry/create", name="Downstairs loo")["area_id"]
        for key in ("switch.wall_switch", "light.ceiling", "binary_sensor.contact"):
            connection.command("config/entity_registry/update", entity_id=key, area_id=area)
        found = survey(connection)
    offers = offered(found.entities)
    switch = offers["switch.wall_switch"]
    assert (found.home_name, switch.name, switch.doubt, switch.new_room.kind) == (
        "Test home",
        "Wall switch",
        None,
        "bathroom",
    )
    assert (offers["lock.back_door"].sensor.object, offers["lock.back_door"].doubt) == ("exit", None)
    assert (offers["binary_sensor.contact"].doubt, offers["light.ceiling"].doubt) == (None, Reservation.NOT_BY_HAND)
