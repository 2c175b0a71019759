import json
from xml.etree import ElementTree

import pytest

from kettleon.evaluation.simulator import Scenario, simulate
from support.cli import kettleon


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """The arguments for a simulated home with labels."""
    folder = tmp_path_factory.mktemp("home")
    simulate(Scenario(days=3)).write(folder)
    return folder / "events.txt", "--config", folder / "home.yaml", "--labels", folder / "labels.csv"


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The arguments for another home to learn in, which has its own name for cooking."""
    folder = tmp_path_factory.mktemp("source")
    simulate(Scenario(days=2, seed=1)).write(folder)
    labels = folder / "labels.csv"
    labels.write_text(labels.read_text().replace("cooking", "making_a_meal"))
    return "--source-log", folder / "events.txt", "--source-config", folder / "home.yaml", "--source-labels", labels


def marked_log(path, activities):
    lines = []
    for number, activity in enumerate(activities):
        stamp, sensor = f"2024-01-{1 + number // 24:02} {number % 24:02}", f"M{len(activity):02}"
        lines += [f"{stamp}:00:00 {sensor} ON {activity} begin", f"{stamp}:05:00 {sensor} OFF {activity} end"]
    path.write_text("\n".join(lines))
    return path


def scores(*arguments):
    done = kettleon("evaluate", *arguments, "--json", "--jobs", 1)
    assert done.status == 0, done.errors
    return json.loads(done.output, parse_constant=pytest.fail)  # NaN is no JSON


def test_segments_scores_the_models_asked_for_and_tells_of_an_activity_with_one_example(tmp_path):
    log = marked_log(tmp_path / "log", ["R1_Sleep", "R2_Cooking"] * 10 + ["R2_Nap"])
    asked = (log, "--protocol", "segments", "--models", "naive-bayes,SVM")
    assert [(score["model"], score["accuracy"]) for score in scores(*asked)] == [
        ("naive-bayes", 20 / 21),
        ("svm", 20 / 21),
    ]
    done = kettleon("evaluate", *asked, "--jobs", 1)
    assert "only one segment" in done.errors
    assert "r2 nap" in done.errors
    assert "majority" in done.output


def test_the_papers_table_has_three_sets_and_no_published_figure_for_another_log(tmp_path):
    log = marked_log(tmp_path / "log", ["R1_Sleep", "R2_Cooking"] * 41 + ["R2_Nap"] * 20 + ["R1_Work"] * 2)
    output = kettleon("evaluate", log, "--protocol", "segments", "--paper", "--models", "svm", "--jobs", 1).output
    assert all(f"{count} activities" in output for count in (4, 3, 2))
    assert "75.9" not in output


def test_leave_one_out_scores_each_event_of_each_log(tmp_path):
    logs = [tmp_path / f"P{pair}.txt" for pair in range(3)]
    for pair, log in enumerate(logs):
        lines = (f"2024-01-0{pair + 1} 10:00:{n:02} M0{n % 2} ON {n % 2 + 1} {n % 2 + 3}" for n in range(40))
        log.write_text("\n".join(lines))
    (score,) = scores(*logs, "--protocol", "leave-one-out", "--models", "coupled-hmm")
    assert (score["accuracy"], score["per_resident"]) == (1, {"r1": 1, "r2": 1})
    assert score["per_activity"]["task_3"]["examples"] == 60


@pytest.mark.parametrize(("residents", "has_coupled"), [(2, True), (3, False)])
def test_models_that_grow_with_every_resident_are_not_tried_unasked_on_many(tmp_path, residents, has_coupled):
    logs = [tmp_path / f"P{group}.txt" for group in range(2)]
    for log in logs:
        log.write_text("".join(f"2024-01-01 10:00:{n:02} M0{n % 3} ON {n % residents + 1} 1\n" for n in range(30)))
    models = [score["model"] for score in scores(*logs, "--protocol", "leave-one-out")]
    assert models[:2] == ["default", "joint-hmm"]
    assert ("coupled-hmm" in models) == has_coupled


def test_forward_can_thin_the_home_and_draw_the_results(home, tmp_path):
    pictures = ("--plot", tmp_path / "thin.png", "--confusion", tmp_path / "confusion.svg")
    whole, thin = scores(*home, "--protocol", "forward", "--models", "forest", "--thin", 1, *pictures)
    assert thin["sensors"] == 1
    assert whole["accuracy"] > thin["accuracy"]
    assert (tmp_path / "thin.png").read_bytes().startswith(b"\x89PNG")
    assert ElementTree.parse(tmp_path / "confusion.svg").getroot().tag.endswith("svg")


def test_transfer_scores_the_carried_model_beside_the_label_free_one(home, source):
    carried, label_free = scores(*home, *source, "--protocol", "transfer", "--skip-days", 2)
    assert (carried["model"], label_free["model"]) == ("default", "label-free")
    assert carried["per_activity"]["sleeping"]["f1"] > 0.9
    assert "making_a_meal" in carried["confusion"]["activities"]
    assert 2 * 1200 < sum(activity["examples"] for activity in carried["per_activity"].values()) <= 2 * 1440


def test_transfer_refuses_other_models_an_unlabelled_source_and_the_same_log_twice(home, source):
    for arguments, message in (
        ((*source, "--models", "forest"), "only the model 'default'"),
        (source[:4], "give a CSV with --source-labels"),
        (("--source-log", home[0]), "also the log to score"),
    ):
        done = kettleon("evaluate", *home, "--protocol", "transfer", *arguments)
        assert (done.status, done.output) == (1, "")
        assert message in done.errors.splitlines()[-1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["segments", "--models", "naive_base"], "did you mean 'naive-bayes'"),
        (["segments", "--thin", "one"], "such as 1,2,3"),
        (["segments", "--thin", "40"], "cannot thin the home to 40"),
        (["segments", "--plot", "a.png"], "needs --thin"),
        (["segments", "--confusion", "a.doc"], "end its name with .png"),
        (["leave-one-out"], "at least two"),
        (["forward", "--train-days", "99999999999"], "no resident has a label after"),
        (["forward", "--paper"], "needs --protocol segments"),
        (["forward", "--skip-days", "1"], "need --protocol transfer"),
        (["transfer"], "name its log with --source-log"),
        (["transfer", "--thin", "1"], "--thin needs --protocol segments or forward"),
        (["transfer", "--source-log", "missing.txt"], "in the source home"),
    ],
)
def test_a_slip_in_the_arguments_gets_one_clear_line(home, arguments, message):
    done = kettleon("evaluate", *home, "--protocol", *arguments)
    assert (done.status, done.output) == (1, "")
    assert message in done.errors.splitlines()[-1]


@pytest.mark.parametrize("protocol", ["segments", "leave-one-out", "forward"])
@pytest.mark.parametrize(
    ("label", "message"),
    [
        (None, "there are no labels"),
        ("nobody,eating,2024-01-08 10:00,2024-01-08 11:00", "not a resident"),
        ("mum,eating,2024-01-08 11:00,2024-01-08 10:00", "ends before it starts"),
    ],
)
def test_missing_or_wrong_labels_get_one_clear_line(home, tmp_path, protocol, label, message):
    (tmp_path / "labels.csv").write_text(f"resident,activity,start,end\n{label}\n")
    done = kettleon("evaluate", *home[:3], "--protocol", protocol, *["--labels", tmp_path / "labels.csv"] * bool(label))
    assert done.status == 1
    assert message in done.errors.splitlines()[-1]
