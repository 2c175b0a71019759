import json
import subprocess
import sys

import pytest

from kettleon.evaluation import api
from support.cli import kettleon
from support.own_model import researchers_folder

FLAWED = """
import numpy as np
from kettleon.evaluation import api

class Plain: ...

class Unfinished(api.Recogniser):
    def learn(self, sequences): ...

class Flat(Unfinished):
    def filter(self, rows, state=None):
        return np.ones((len(rows), self.activities)), None

class Stateless(Unfinished):
    def filter(self, rows, state=None):
        return np.ones((len(rows), self.residents, self.activities))

class Demanding(Flat):
    def __init__(self, seed, depth): ...

class Failing(Unfinished):
    def filter(self, rows, state=None):
        raise ZeroDivisionError
"""


@pytest.fixture(scope="module", autouse=True)
def folder(tmp_path_factory):
    with researchers_folder(tmp_path_factory.mktemp("research"), homes=["a"]) as folder:
        (folder / "flawed.py").write_text(FLAWED)
        (folder / "needy.py").write_text("import os\nimport not_installed\n")
        (folder / "garbled.py").write_text("\n\nclass Ridge(\n")
        yield folder


def test_the_installed_command_finds_a_model_in_the_current_folder_and_so_do_its_workers():
    arguments = "evaluate", "a", "--protocol", "segments", "--models", "mine:Ridge,majority", "--json"
    command = [sys.executable, "-P", "-m", "kettleon.cli"]  # -P keeps the folder off the path, as a script does
    done = subprocess.run([*command, *arguments, "--jobs", "2"], capture_output=True, text=True, check=True)
    ours, trivial = json.loads(done.stdout)
    assert ours["model"] == "mine:Ridge"
    assert ours["accuracy"] > trivial["accuracy"]
    assert "fitting" in done.stderr
    assert done.stdout == kettleon(*arguments, "--jobs", 1).output


def test_a_name_and_a_class_give_one_score_in_the_pipeline():
    ridge = type(api.create("mine:Ridge"))
    named, given, trivial = api.evaluate(api.Experiment("a", "forward"), api.Trial(["mine:Ridge", ridge, "majority"]))
    assert (named.model, given.model) == ("mine:Ridge", "Ridge")
    assert named.accuracy == given.accuracy != trivial.accuracy


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("mien:Ridge", "there is no module mien in"),
        ("mine:Rigde", "mine.py has no Rigde; did you mean 'Ridge'?"),
        ("mine.py:Ridge", "write module:Class"),
        ("mine:", "write module:Class"),
        ("models/mine:Ridge", "write module:Class"),
        ("needy:Ridge", "needy.py, line 2: ModuleNotFoundError: No module named 'not_installed'"),
        ("garbled:Ridge", "garbled.py, line 3"),
        ("flawed:Plain", "not a subclass of api.Classifier or api.Recogniser"),
        ("flawed:Unfinished", "must define filter"),
        ("flawed:Demanding", "is made with one argument, the seed"),
        ("flawed:Flat", "flawed:Flat.filter gave the shape"),
        ("flawed:Stateless", "must return the probabilities and a state"),
    ],
)
def test_a_mistake_in_a_model_gets_one_clear_line(model, message):
    done = kettleon("evaluate", "a", "--protocol", "segments", "--models", model, "--jobs", 1)
    assert (done.status, done.output) == (1, "")
    assert message in done.errors.splitlines()[-1]


def test_a_model_that_fails_in_the_pipeline_is_not_scored():
    with pytest.raises(ZeroDivisionError):
        api.evaluate(api.Experiment("a", "forward"), api.Trial("flawed:Failing"))


def test_two_classes_of_one_name_are_not_taken_for_one():
    ridge = type(api.create("mine:Ridge"))
    with pytest.raises(api.KettleonError, match="two models are called Ridge"):
        api.Trial([ridge, type("Ridge", (ridge,), {})])


def test_a_config_cannot_name_code_to_run(folder):
    (folder / "own.yaml").write_text("recognition: {model: 'mine:Ridge'}\n")
    with pytest.raises(api.KettleonError, match="model"):
        api.load_config("own.yaml")
