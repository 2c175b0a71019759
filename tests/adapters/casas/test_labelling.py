import pytest

from support.logs import each_second, read_log, utc

TEN = utc("2024-01-13 10:00")


def labelled(log):
    return [(label.resident, label.activity, label.start - TEN, label.end - TEN) for label in log.labels]


@pytest.mark.parametrize(
    ("mark", "resident", "activity"),
    [
        ("R1_watch_TV {}", "r1", "watch_tv"),
        ("R2 work in office {}", "r2", "work_in_office"),
        ("Night wandering {}", None, "night_wandering"),
        ('r1.Sleep="{}"', "r1", "sleep"),
        ("R10_sleep\t{}", "r10", "sleep"),
    ],
)
def test_marks_bound_a_label(tmp_path, mark, resident, activity):
    content = each_second(f"M01 ON {mark.format('begin')}", "M01 OFF", f"M02 ON {mark.format('END')}")
    assert labelled(read_log(tmp_path, content, strict=True)) == [(resident, activity, 0, 2)]


def test_a_csv_with_marks_and_a_label_on_the_lines_between_gives_one_label(tmp_path):
    lines = ['Bedroom,ON,r1.Sleep="begin"', "Bedroom,OFF,r1.Sleep", "Bedroom,ON,r1.Sleep", 'Hall,ON,r1.Sleep="end"']
    assert labelled(read_log(tmp_path, each_second(*lines).replace(" ", ","))) == [("r1", "sleep", 0, 3)]


def test_labels_may_overlap_and_share_a_line(tmp_path):
    marks = ["R1_sleep begin", "R2_sleep begin", "R1_sleep end R1_wash begin", "R2_sleep end", "R1_wash end"]
    log = read_log(tmp_path, each_second(*(f"M01 ON {mark}" for mark in marks)))
    assert labelled(log) == [("r1", "sleep", 0, 2), ("r2", "sleep", 1, 3), ("r1", "wash", 2, 4)]


def test_unmatched_marks_are_reported_and_their_events_kept(tmp_path):
    marks = ["Eat end", "Cook begin", "Cook begub", "Cook end", "Nap begin begin", "Nap end", "Read begin"]
    log = read_log(tmp_path, each_second(*(f"M01 ON {mark}" for mark in marks)))
    assert labelled(log) == [(None, "cook", 2, 3), (None, "nap", 4, 5)]
    assert len(log.events) == 7
    assert [line.rpartition("(")[2] for line in log.report.lines()[1:]] == ["line 1)", "lines 2, 7)", "lines 3, 5)"]


def test_a_mark_counts_though_its_value_is_lost(tmp_path):
    log = read_log(tmp_path, each_second("M01 O Cook begin", "M01 ON", "M01 OFF Cook end"))
    assert labelled(log) == [(None, "cook", 0, 2)]
    assert len(log.segments[0].events) == 2


def test_segments_written_one_after_another_keep_their_own_events(tmp_path):
    lines = each_second("A1 ON Eat begin", "B1 ON Eat begin", "C1 ON", "A1 OFF Eat end", "B1 OFF Eat end").splitlines()
    log = read_log(tmp_path, "\n".join(lines[row] for row in (1, 2, 4, 0, 2, 3)))
    assert [[event.sensor for event in segment.events.rows()] for segment in log.segments] == [
        ["B1", "C1", "B1"],
        ["A1", "C1", "A1"],
    ]
    assert labelled(log) == [(None, "eat", 0, 3), (None, "eat", 1, 4)]
    assert len(log.events) == 5


def test_a_reversed_file_gives_the_same_labels(tmp_path):
    lines = each_second(*["M01 ON Eat begin", "M01 OFF Eat end"] * 2).splitlines()
    assert labelled(read_log(tmp_path, "\n".join(reversed(lines)))) == [(None, "eat", 0, 1), (None, "eat", 2, 3)]


def test_a_label_on_every_line_gives_runs(tmp_path):
    names = ["Sleep", "Sleep", "Cook", "Cook", "Cook", "Sleep", "Sleep"]
    log = read_log(tmp_path, each_second(*(f"Kitchen Stove ON {name}" for name in names)))
    assert labelled(log) == [(None, "sleep", 0, 1), (None, "cook", 2, 4), (None, "sleep", 5, 6)]


def test_resident_and_task_pairs_annotate_each_event(tmp_path):
    pairs = ["1 1", "2 2", "1 1", "2 2 1 3 1 3", "1 3", " 211"]
    log = read_log(tmp_path, each_second(*(f"M01 ON {pair}" for pair in pairs)))
    assert log.annotations[2:] == [(("r1", "task_1"),), (("r2", "task_2"), ("r1", "task_3")), (("r1", "task_3"),), ()]
    assert labelled(log) == [("r1", "task_1", 0, 2), ("r2", "task_2", 1, 3), ("r1", "task_3", 3, 4)]
    assert log.report.counts["repaired"] == 1
