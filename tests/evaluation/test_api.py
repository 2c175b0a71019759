import inspect
import re
from dataclasses import fields
from pathlib import Path

import pytest

from kettleon.evaluation import api
from support.cli import kettleon
from support.own_model import researchers_folder

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "research.md").read_text()
REFERENCE = PAGE.partition("### Reference")[2]


def test_the_research_page_can_be_followed_from_start_to_end(tmp_path):
    """The commands on recordings, which come before the first Python, are left out."""
    names, commands = {}, 0
    with researchers_folder(tmp_path):
        for saved_as, language, code in re.findall(r"(?s)(?:as `([\w.]+)`:\n\n)?```(python|sh)\n(.*?)```", PAGE):
            if saved_as:
                Path(saved_as).write_text(code)
            if language == "python":
                exec(code, names)
            elif names:
                done = kettleon(*code.split()[1:], "--jobs", 1)
                assert done.status == 0, done.errors
                commands += 1
    assert commands
    assert (tmp_path / "confusion.png").exists()


@pytest.mark.parametrize("name", api.__all__)
def test_the_reference_has_all_that_the_api_offers_with_its_true_arguments(name):
    mentions = re.findall(rf"`{name}(?:\((.*?)\))?`", REFERENCE)
    assert mentions
    offered = getattr(api, name)
    for shown in filter(None, mentions):
        if not shown.endswith("..."):
            assert shown.split(", ") == list(inspect.signature(offered).parameters)
    assert any(mentions) or not inspect.isfunction(offered)


def test_the_reference_has_every_field_of_an_experiment():
    (row,) = (line for line in REFERENCE.splitlines() if line.startswith("| `Experiment"))
    assert [field.name for field in fields(api.Experiment) if field.name not in row] == []


def test_every_model_is_documented():
    assert [name for name in api.MODELS if f"`{name}`" not in (DOCS / "models.md").read_text()] == []
