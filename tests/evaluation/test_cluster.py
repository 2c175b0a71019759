"""Against a real Dask cluster on loopback, whose workers start before the researcher's folder is entered."""

import json
import socket
import sys

import joblib
import pytest
from distributed import Client, LocalCluster

from kettleon.evaluation import api, cluster
from support.cli import kettleon
from support.own_model import researchers_folder

ON_LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}


@pytest.fixture(scope="module")
def workers():
    with LocalCluster(n_workers=2, threads_per_worker=1, **ON_LOOPBACK) as local:
        yield local


@pytest.fixture(scope="module", autouse=True)
def folder(workers, tmp_path_factory):
    with researchers_folder(tmp_path_factory.mktemp("research"), homes=["a", "b"]) as folder:
        yield folder


def scores(*arguments):
    done = kettleon("evaluate", *arguments, "--json")
    assert done.status == 0, done.errors
    return json.loads(done.output)


def tasks_run(workers):
    return workers.scheduler.n_tasks


@pytest.mark.parametrize(
    "arguments",
    [
        "a b --protocol segments --models mine:Ridge,decision-tree",
        "a b --protocol forward --models mine:Ridge",
        "a/events.txt b/events.txt --labels a/labels.csv --protocol leave-one-out --models naive-bayes",
    ],
)
def test_homes_and_folds_give_the_same_on_a_cluster(workers, arguments):
    before = tasks_run(workers)
    assert scores(*arguments.split(), "--scheduler", workers.scheduler_address) == scores(
        *arguments.split(), "--jobs", 1
    )
    assert tasks_run(workers) > before


def test_workers_run_the_model_as_it_is_now_and_never_import_it(workers, folder):
    asked = "a", "--protocol", "segments", "--models", "mine:Ridge", "--scheduler", workers.scheduler_address
    (before,) = scores(*asked)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys.modules["mine"], "strength", lambda: 1e9)
        (after,) = scores(*asked)
    assert after["accuracy"] < before["accuracy"]
    with Client(workers) as client:
        assert not any(client.run(lambda: "mine" in sys.modules).values())


def test_a_trial_follows_joblibs_own_setting(workers):
    experiment, before = api.Experiment("a", "segments"), tasks_run(workers)
    with Client(workers), joblib.parallel_config("dask"):
        (there,) = api.evaluate(experiment, api.Trial("svm"))
    assert tasks_run(workers) > before
    assert there.as_json() == api.evaluate(experiment, api.Trial("svm"))[0].as_json()


def failure(address, model="majority"):
    done = kettleon("evaluate", "a", "--protocol", "segments", "--models", model, "--scheduler", address)
    assert (done.status, done.output) == (1, "")
    return done.errors.splitlines()[-1]


def test_a_cluster_that_cannot_be_used_gets_one_clear_line(monkeypatch):
    monkeypatch.setattr(cluster, "WAIT", 1)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert "cannot reach a Dask scheduler" in failure(f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
    with LocalCluster(n_workers=0, **ON_LOOPBACK) as empty:
        assert "has no worker" in failure(empty.scheduler_address)
        monkeypatch.setitem(sys.modules, "distributed", None)
        assert ".[cluster]" in failure(empty.scheduler_address)
        monkeypatch.undo()


def test_a_model_that_cannot_be_sent_gets_one_clear_line(workers, folder):
    source = "import threading, mine\nLOCK = threading.Lock()\nclass Locked(mine.Ridge):\n    lock = LOCK\n"
    (folder / "locked.py").write_text(source)
    assert "cannot send locked:Locked to the cluster" in failure(workers.scheduler_address, "locked:Locked")
