from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kettleon.adapters.config_file import load_config
from kettleon.adapters.config_file.edit import ConfigFile, previous_copy
from kettleon.home.errors import ChangedMeanwhileError, ConfigError, SettingError

EXAMPLE = (Path(__file__).parents[2] / "example.config.yaml").read_text()


def edited(tmp_path, text, change):
    path = tmp_path / "config.yaml"
    path.write_bytes(text.encode())
    file = ConfigFile(path)
    values = file.values()
    change(values)
    assert file.save(values) == load_config(path)
    return path.read_bytes().decode()


def test_only_the_changed_line_differs_and_the_last_file_is_kept(tmp_path):
    text = edited(tmp_path, EXAMPLE, lambda values: values.update(name="Oak Lane"))
    assert text == EXAMPLE.replace("name: Elm Road #", "name: Oak Lane #")
    assert previous_copy(tmp_path / "config.yaml").read_text() == EXAMPLE


def test_saving_no_change_writes_nothing(tmp_path):
    assert edited(tmp_path, EXAMPLE, lambda values: None) == EXAMPLE
    assert not previous_copy(tmp_path / "config.yaml").exists()


def test_a_new_entry_joins_its_section_above_the_next_heading(tmp_path):
    text = edited(tmp_path, EXAMPLE, lambda values: values["sensors"].update({"lock.front": {"kind": "door"}}))
    assert text == EXAMPLE.replace("\n\n# Whom to tell", "\n  lock.front: {kind: door}\n\n# Whom to tell")


def test_removing_the_last_entry_keeps_the_next_heading(tmp_path):
    text = edited(tmp_path, EXAMPLE, lambda values: values["sensors"].popitem())
    assert text == EXAMPLE.replace("  sensor.lounge_temperature: {kind: temperature, room: lounge}\n", "")


def test_entries_change_places_with_their_comments(tmp_path):
    lines = ["    # nearest\n    a:\n      channels: [notify.a]  # work phone\n", "    b: {channels: [notify.b]}\n"]

    def swap(values):
        values["notify"]["caregivers"] = dict(reversed(values["notify"]["caregivers"].items()))

    head = "notify:\n  caregivers:\n"
    assert edited(tmp_path, head + "".join(lines), swap) == head + "".join(reversed(lines))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "residents:\n  no: {name: Nora}\n"),
        ("# ours", "# ours\n\nresidents:\n  no: {name: Nora}\n"),
        ("residents:  # us\n# next\npets: [cat]\n", "residents:  # us\n  no: {name: Nora}\n# next\npets: [cat]\n"),
        ("residents: [mum]\n", "residents:\n  mum: {}\n  no: {name: Nora}\n"),
        ("residents:\n- mum # ours\n- dad\n", "# ours\nresidents:\n  mum: {}\n  dad: {}\n  no: {name: Nora}\n"),
        ("\ufeffResidents:\r\n    010:\r\n", "Residents:\r\n    010:\r\n    no: {name: Nora}\r\n"),
        ("---\nresidents: {mum:, dad:}\n...\n", "---\nresidents:\n  mum: {}\n  dad: {}\n  no: {name: Nora}\n...\n"),
        ("pets: [cat]\rresidents:\r", "pets: [cat]\nresidents:\n  no: {name: Nora}\n"),
        ('{"pets": ["cat"]}', "pets: [cat]\n\nresidents:\n  no: {name: Nora}\n"),
    ],
)
def test_a_file_can_be_edited_however_it_was_typed(tmp_path, before, after):
    assert (
        edited(tmp_path, before, lambda values: values.setdefault("residents", {}).update(no={"name": "Nora"})) == after
    )


def test_a_change_to_an_anchored_value_leaves_its_aliases_as_they_were(tmp_path):
    text = "sensors:\n  a: &motion\n    kind: motion\n  b: *motion\n  c: {<<: *motion, name: C}\n"
    edited(tmp_path, text, lambda values: values["sensors"]["a"].update(kind="door"))
    assert [sensor.kind for sensor in load_config(tmp_path / "config.yaml").sensors.values()] == [
        "door",
        *["motion"] * 2,
    ]


def test_an_anchor_in_use_can_be_removed_or_moved_below_its_alias(tmp_path):
    text = "sensors:\n  a: &motion {kind: motion}\n  b: *motion # same\n"
    left = "sensors:\n  b: {kind: motion} # same\n"
    assert edited(tmp_path, text, lambda values: values["sensors"].pop("a")) == left
    moved = edited(tmp_path, text, lambda values: values["sensors"].update(a=values["sensors"].pop("a")))
    assert moved == f"{left}  a: &motion {{kind: motion}}\n"


@pytest.mark.parametrize(
    "before",
    [
        "pets: # ours\n  - cat\n",
        "pets: [ # ours\n  cat]\n",
        "pets: [cat,\n  # ours\n  ]\n",
        "pets: > # ours\n  cat #1\n",
    ],
)
def test_a_comment_within_a_changed_value_is_kept(tmp_path, before):
    assert edited(tmp_path, before, lambda values: values.update(pets=["dog"])) == "# ours\npets: [dog]\n"


def test_a_file_that_cannot_be_patched_is_left_alone(tmp_path):
    with pytest.raises(SettingError, match="cannot change"):
        edited(tmp_path, "? name\n: Old\n", lambda values: values.update(pets=["cat"]))
    assert (tmp_path / "config.yaml").read_text() == "? name\n: Old\n"


def test_sections_that_are_filled_in_one_by_one_stay_in_their_places(tmp_path):
    file = ConfigFile(tmp_path / "config.yaml", "timezone:\npets:\nname:\nphone:\n")
    for more in ({"pets": ["cat"]}, {"timezone": "UTC"}, {"name": "Elm Road"}):
        file.save(file.values() | more)
    assert file.text == "timezone: UTC\npets: [cat]\nname: Elm Road\nphone:\n"


def test_a_wrong_value_is_refused_with_its_keys(tmp_path):
    with pytest.raises(SettingError) as refusal:
        edited(tmp_path, EXAMPLE, lambda values: values["visits"]["morning carer"].update(minutes=2))
    assert refusal.value.keys == ("visits", "morning carer", "minutes")
    assert (tmp_path / "config.yaml").read_text() == EXAMPLE


def test_a_change_made_meanwhile_is_not_overwritten(tmp_path):
    path = tmp_path / "config.yaml"
    with pytest.raises(ChangedMeanwhileError):
        edited(tmp_path, EXAMPLE, lambda values: (values.update(name="Ours"), path.write_text("name: Theirs\n")))
    assert path.read_text() == "name: Theirs\n"


def test_a_link_and_the_mode_are_kept(tmp_path):
    (real := tmp_path / "real.yaml").write_text("name: Old\n")
    real.chmod(0o640)
    (link := tmp_path / "config.yaml").symlink_to(real)
    ConfigFile(link).save({"name": "New", "database": "home.db"})
    assert (real.read_text(), real.stat().st_mode & 0o777) == ("name: New\n\ndatabase: home.db\n", 0o640)


def test_a_file_that_gains_a_secret_is_hidden_from_other_users(tmp_path):
    (path := tmp_path / "config.yaml").write_text("name: Old\n")
    path.chmod(0o644)
    ConfigFile(path).save({"notify": {"caregivers": {"son": {"channels": ["json://key@localhost"]}}}})
    assert path.stat().st_mode & 0o777 == 0o640


def test_a_broken_file_is_named_with_its_line(tmp_path):
    (tmp_path / "config.yaml").write_text("name: a\npest: [cat]\n")
    with pytest.raises(ConfigError, match="line 2"):
        ConfigFile(tmp_path / "config.yaml")


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text("ab #:{}[],&*!|>'\"%@`~-?\\é0", min_size=1, max_size=8).map(str.strip).filter(bool) | st.just("null"))
def test_any_name_stays_text(tmp_path_factory, name):
    folder = tmp_path_factory.mktemp("names")
    edited(
        folder, "residents:\n  mum: {name: Mum}\n", lambda values: values["residents"].update({name: {"name": name}})
    )
    assert load_config(folder / "config.yaml").residents[name].name == name
