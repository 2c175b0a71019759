import re
from datetime import time
from pathlib import Path

import pytest

from kettleon.adapters.config_file import load_config
from kettleon.home.config import Config, Resident, Room, Sensor
from kettleon.home.errors import ConfigError

ROOT = Path(__file__).parents[2]
SECRET = "eyJhbGciOiJIUzI1NiJ9x7Qk2Lw9"


def load(folder, text):
    path = folder / "home.yaml"
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return load_config(path)


def test_the_example_loads_and_shows_every_section():
    shown = Config.model_fields.keys() - {"simulated", "mqtt", "address", "phone"}  # harmful in a careless copy
    assert load_config(ROOT / "example.config.yaml").model_fields_set == shown


def test_the_manuals_examples_load(tmp_path):
    examples = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/config.md").read_text(), re.DOTALL)
    assert examples
    assert all(load(tmp_path, example).sensors for example in examples)


def test_yamls_traps_do_not_spring(tmp_path):
    config = load(
        tmp_path,
        "residents:\n  no:\n  2: {name: 1.10}\nrooms: {on: }\n"
        "sensors:\n  010: {kind: door, room: on, owner: no, inverted: yes}\n"
        "alerts: {night_from: 22:30}\nweb:\npets:",
    )
    assert config.residents == {"no": Resident(), "2": Resident(name="1.10")}
    assert config.sensors == {"010": Sensor(kind="door", room="on", owner="no", inverted=True)}
    assert config.alerts.night_from == time(22, 30)


def test_a_colon_ends_a_key_before_a_comma_or_a_bracket(tmp_path):
    config = load(tmp_path, "rooms: {hall:, den:}\nsensors: {a:{kind: door, formerly:[b]}}")
    assert (list(config.rooms), config.sensors["a"].formerly) == (["hall", "den"], ("b",))


def test_what_has_only_one_meaning_is_forgiven(tmp_path):
    config = load(
        tmp_path,
        "\ufeffTimezone:\N{NO-BREAK SPACE}europe/london\r\nresidents: [mum, dad]\r\npets: cat\r\n"
        "rooms: {back_room: {kind: Office, owner: DAD}}\r\n"
        "sensors: {A: {Kind: PRESSURE, room: Back room, object: dining chair}}",
    )
    assert (config.timezone, list(config.residents), config.pets) == ("Europe/London", ["mum", "dad"], ("cat",))
    assert config.rooms == {"back_room": Room(kind="office", owner="dad")}
    assert config.sensors == {"A": Sensor(kind="pressure", room="back_room", object="dining_chair")}


def test_a_name_may_hold_a_joiner(tmp_path):
    name = "Mum \N{WOMAN}\N{ZERO WIDTH JOINER}\N{EMOJI COMPONENT WHITE HAIR}"
    assert load(tmp_path, f"residents: {{mum: {{name: {name}}}}}").resident_name("mum") == name


def test_anchors_and_merges_work(tmp_path):
    config = load(
        tmp_path, "sensors:\n  a: &pir {kind: motion, reports: pulse}\n  b: *pir\n  c: {<<: *pir, kind: door}"
    )
    assert [(s.kind, s.reports) for s in config.sensors.values()] == [("motion", "pulse")] * 2 + [("door", "pulse")]


def test_paths_are_relative_to_the_file(tmp_path):
    config = load(tmp_path, "database: data/home.db\nhome_assistant: {url: 'http://ha.local', token_file: ~/token}")
    assert config.database == tmp_path / "data/home.db"
    assert config.home_assistant.token_file == Path.home() / "token"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing\n", "is empty"),
        ("2024-01-13 10:00:00 M01 ON", "line 1: this is not a config"),
        ("pets: []\nsenors: {}", "line 2: unknown key 'senors'; did you mean 'sensors'?"),
        ("sensors:\n  a:\n    kind: motoin", "line 3: sensors.a.kind: 'motoin' is not known; did you mean 'motion'?"),
        ("sensors:\n  a: {kind: radar}", "choose from motion, door,"),
        ("sensors:\n  a:", "line 2: sensors.a.kind: is missing"),
        ("sensors:\n  a: motion", "line 2: sensors.a: needs keys and values, such as `kind: ...`"),
        ("sensors:\n  - a: {kind: motion}", "line 1: sensors: needs `name: ...` entries, with no dashes"),
        ("sensors:\n  a: {kind:motion}", "line 2: sensors.a: unknown key 'kind'; put a space after the colon"),
        ("sensors:\n  a:\n  kind: motion", "line 3: sensors.kind: needs keys and values"),
        ("rooms:\n  hall:\nkind: hall", "line 3: unknown key 'kind'; it belongs under `rooms` or under `sensors`"),
        ("sensors:\n  a: {kind: appliance, threshold: 20 W}", "line 2: sensors.a.threshold: write a number"),
        ("sensors:\n  a: {kind: appliance, threshold: nan}", "line 2: sensors.a.threshold"),
        ("rooms: {kitchen: }\nsensors:\n  a:\n    kind: door\n    room: kitchn", "line 5: sensors.a.room: 'kitchn'"),
        ("residents: [mum]\nrooms:\n  den: {owner: mom}", "line 3: rooms.den.owner: 'mom' is not under `residents`"),
        ("sensors:\n  a: {kind: door}\n  a: {kind: item}", "line 3: 'a' is already on line 2"),
        ("sensors:\n  m1: {kind: door}\n  M1: {kind: item}", "line 3: sensors.M1: 'M1' already stands for 'm1'"),
        ("sensors:\n  a: {kind: door}\n  b: {kind: door, formerly: a}", "line 3: sensors.b: 'a' already stands"),
        ("alerts:\n  missed:\n    pills: {by: 10:00, sensors: box}", "line 3: alerts.missed.pills.sensors: 'box'"),
        ("timezone: London", "line 1: timezone: unknown time zone; did you mean 'Europe/London'?"),
        ("timezone: Europe/Lodnon", "did you mean 'Europe/London'?"),
        ("timezone: ../../somewhere", "write one such as Europe/London"),
        ("residents: [a, b, c, d, e, f, g]", "line 1: residents: there are 7"),
        ("rooms:\n\thall:", "line 2: this is not YAML: indent with spaces"),
        ("rooms:\n  hall: {kind: hall\n  den: {}", "line 2: this is not YAML: a bracket or a comma is missing"),
        ("pets: []\nweb: {host: &a:b}", "line 2: this is not YAML: a value may need quotes"),
        ("pets: &p [[cat]]\nrooms: " + "[" * 14 + "\n  *p" + "]" * 14, "line 3: nested more than 16 deep"),
        ("%YAML 1.3\n---\npets: []", "line 1: remove the %YAML line"),
        ("pets: []\n---\nrooms: {}", "line 3: a second document"),
        ("pets: !!python/object/apply:os.getcwd []", "line 1: tags such as"),
        ("pets: []\nresidents: [Zoë]".encode("cp1252"), "line 2: this is not UTF-8"),
    ],
)  # fmt: skip
def test_an_error_names_line_key_and_fix(tmp_path, text, message):
    with pytest.raises(ConfigError, match=re.escape(message)):
        load(tmp_path, text)


@pytest.mark.parametrize(
    "template",
    [
        "home_assistant: {url: 'http://ha.local', token: %s}",
        "home_assistant: {url: 'http://ha.local', token:%s}",
        "home_assistant: {url: 'http://ha.local', %s}",
        "home_assistant: {url: 'http://me:%s@ha.local'}",
        "home_assistant: {url: 'http://me:%s/'}",
        "home_assistant: {url: 'http://[%s]'}",
        "home_assistant: %s",
        'home_assistant: {url: "%s',
        "home_assistant: {url: *%s}",
        "home_assistant: {url: !%s x}",
        "web: {port: %s}",
        "web: {ingress_from: %s}",
        "timezone: %s",
        "notify: {caregivers: {son: {channels: [%s]}}}",
        "notify: {caregivers: {son: {channels: [notify.phone], receives: %s}}}",
        "notify: {caregivers: {'tgram://%s': }}",
    ],
)
def test_an_error_never_repeats_a_secret(tmp_path, template):
    with pytest.raises(ConfigError) as error:
        load(tmp_path, template % SECRET)
    assert SECRET[-12:] not in str(error.value)


def test_a_missing_config_is_said_to_be(tmp_path):
    with pytest.raises(ConfigError, match="No such file"):
        load_config(tmp_path / "none.yaml")
