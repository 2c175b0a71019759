from collections import Counter
from contextlib import suppress
from functools import partial

from hypothesis import given, settings
from hypothesis import strategies as st

from kettleon.home.activities import Label
from kettleon.home.clock import DAY, HOUR, MINUTE
from kettleon.home.errors import InputError
from kettleon.store.corrections import correct, known_activities, read_spellings, recent_corrections
from kettleon.store.database import Store
from kettleon.store.description import read_home
from kettleon.store.labels import read_labels, withdraw_corrections
from kettleon.store.routines import name_routine, read_discovery, read_namings, unname_routine
from kettleon.store.timeline import read_activities
from support.page import CLOCK, recorded_home

residents = st.sampled_from(["mum", "dad"])
names = st.sampled_from(["Out", "In bed", "bathroom", "GP visit", "nap", "Not known"])
corrections = st.fixed_dictionaries(
    {
        "resident": residents,
        "span": st.integers(1, 60),  # counted back from the present, among the longer ones
        "name": st.none() | names,
        "really": st.none() | residents,
        "shifts": st.just((0, 0)) | st.tuples(st.integers(-90, 9), st.integers(-9, 90)),
        "learn": st.booleans(),
        "taps": st.integers(1, 2),
    }
)
namings = st.fixed_dictionaries({"routine": st.integers(0, 5), "name": names, "resident": st.none() | residents})


def everything(connection):
    """Each public view, and what the page and training read."""
    views = connection.exec_driver_sql("SELECT name FROM sqlite_master WHERE type = 'view'").scalars().all()
    found = {view: Counter(connection.exec_driver_sql(f"SELECT * FROM {view}")) for view in views}
    readers = (read_namings, read_spellings, known_activities, partial(read_labels, at=CLOCK + DAY))
    return found, [read(connection) for read in readers], recent_corrections(connection, 99)


def make_correction(connection, resident, span, name, really, shifts, learn, taps):
    spans = read_activities(connection, resident, 0, CLOCK)
    old = [each for each in spans if each.end - each.start >= 20 * MINUTE or each.correction][-span:][0]
    label = Label(
        really or resident, name or old.activity, old.start + shifts[0] * MINUTE, old.end + shifts[1] * MINUTE
    )
    for _ in range(taps):
        saved = correct(connection, read_home(connection), label, resident, was=(old.start, old.end), learn=learn)
    shown = read_activities(connection, saved.label.resident, saved.label.start, saved.label.end)
    assert {each.activity for each in shown} == {saved.label.activity}
    return partial(withdraw_corrections, connection, [saved.number])


def make_naming(connection, routine, name, resident):
    key = read_discovery(connection).routines[routine].key
    name_routine(connection, read_home(connection), key, name, resident)
    return partial(unname_routine, connection, key)


def test_any_run_of_corrections_and_namings_is_undone_whole_in_any_order(tmp_path):
    @settings(max_examples=25, derandomize=True, deadline=None)
    @given(st.lists(corrections | namings, min_size=2, max_size=6), st.randoms(use_true_random=False))
    def check(steps, random):
        with store.reading() as connection:  # never committed
            undos = []
            for step in steps:
                with suppress(InputError):
                    undos.append((make_naming if "routine" in step else make_correction)(connection, **step))
            assert bool(undos) == bool(recent_corrections(connection, 1))
            random.shuffle(undos)
            for undo in undos:
                undo()
            assert everything(connection) == before

    with Store(recorded_home(tmp_path)) as store:
        with store.reading() as connection:
            before = everything(connection)
        check()


def test_an_undo_brings_back_the_correction_that_lay_beneath(tmp_path):
    with Store(recorded_home(tmp_path)) as store, store.writing() as connection:
        home = read_home(connection)
        correct(connection, home, Label("mum", "GP visit", CLOCK - 9 * HOUR, CLOCK - 5 * HOUR), "dad")
        before = everything(connection)
        saved = correct(connection, home, Label("dad", "Out", CLOCK - 8 * HOUR, CLOCK - 6 * HOUR), "mum")
        assert everything(connection) != before
        withdraw_corrections(connection, [saved.number])
        assert everything(connection) == before
