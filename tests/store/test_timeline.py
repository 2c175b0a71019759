from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import select

from kettleon.home.activities import Label
from kettleon.home.clock import HOUR
from kettleon.store.database import Store
from kettleon.store.labels import add_corrections
from kettleon.store.timeline import read_activities
from kettleon.store.views import activities
from support.page import CLOCK, recorded_home

stretches = st.tuples(st.integers(1, 60), st.integers(1, 30)).map(
    lambda hours: (CLOCK - hours[0] * HOUR, min(CLOCK, CLOCK - (hours[0] - hours[1]) * HOUR))
)


def test_the_quick_read_gives_what_the_whole_view_does(tmp_path):
    @given(st.lists(stretches, max_size=3), stretches)
    def check(corrected, asked):
        with store.writing() as connection:
            add_corrections(connection, [Label("dad", "nap", *times) for times in corrected])
            every = select(activities).where(activities.c.resident == "dad").order_by(activities.c.started_at)
            expected = [
                (row.activity, max(row.started_at, asked[0]), min(row.ended_at or CLOCK, asked[1]))
                for row in connection.execute(every)
                if row.started_at < asked[1] and (row.ended_at or CLOCK) > asked[0]
            ]
            found = read_activities(connection, "dad", *asked)
            connection.rollback()
        assert [(each.activity, each.start, each.end) for each in found] == expected

    with Store(recorded_home(tmp_path)) as store:
        check()
