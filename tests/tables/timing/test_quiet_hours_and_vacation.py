from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.accounts.models import User
from games.engine.timing import Rest
from tests.support.rigging import set_user

HOUR, DAY = 3600, 86_400
HANDS = ("red-1 red-2 red-3", "red-4 red-6 red-8")


def local(text, zone):
    return datetime.fromisoformat(text).replace(tzinfo=ZoneInfo(zone)).astimezone(UTC)


@pytest.mark.parametrize(
    ("zone", "quiet", "start", "hours", "end"),
    [
        ("America/Sao_Paulo", (22, 8), "2030-03-04 09:00", 13, "2030-03-04 22:00"),
        ("America/Sao_Paulo", (22, 8), "2030-03-04 21:00", 2, "2030-03-05 09:00"),
        ("America/Sao_Paulo", (22, 8), "2030-03-04 03:00", 24, "2030-03-05 18:00"),
        ("America/Sao_Paulo", (9, 17), "2030-03-04 08:00", 2, "2030-03-04 18:00"),
        ("America/Sao_Paulo", (8, 8), "2030-03-04 07:00", 2, "2030-03-04 09:00"),
        ("America/New_York", (22, 8), "2030-03-09 21:00", 2, "2030-03-10 09:00"),  # a night of nine hours
        ("America/New_York", (22, 8), "2030-11-02 21:00", 2, "2030-11-03 09:00"),  # and one of eleven
        ("America/New_York", (10, 12), "2030-03-10 00:00", 4, "2030-03-10 05:00"),
    ],
)
def test_a_clock_sleeps_by_the_players_wall_clock(zone, quiet, start, hours, end):
    assert Rest(zone, *quiet).add(local(start, zone), timedelta(hours=hours)) == local(end, zone)


@settings(derandomize=True, database=None, deadline=None)
@given(
    st.sampled_from(["", "America/Santiago", "Australia/Lord_Howe", "Europe/London", "Pacific/Kiritimati"]),
    st.integers(0, 23),
    st.integers(0, 10),
    st.integers(0, 365 * 24),
    st.integers(0, 14 * DAY),
)
def test_the_time_left_is_the_time_given(zone, bedtime, hours, hour_of_the_year, seconds):
    start = datetime(2030, 1, 1, tzinfo=UTC) + timedelta(hours=hour_of_the_year)
    rest = Rest(zone, bedtime, (bedtime + hours) % 24, vacation_until=datetime(2030, 2, 1, tzinfo=UTC))
    assert rest.running_between(start, rest.add(start, timedelta(seconds=seconds))).total_seconds() == seconds


@pytest.mark.django_db
class TestAtATable:
    """The clock starts at noon UTC, which is 09:00 in São Paulo."""

    @pytest.mark.parametrize(
        ("pace", "zone", "hours"),
        [("days", "America/Sao_Paulo", 34), ("days", "", 24), ("live", "America/Sao_Paulo", 24)],
    )
    def test_quiet_hours_need_a_days_game_and_a_time_zone(self, table, clock, ana, pace, zone, hours):
        set_user("Ana", time_zone=zone)
        table(*HANDS, pace=pace, turn_seconds=DAY)
        assert clock.until(ana.view()["turn_ends_at"]) == hours * HOUR

    def test_changing_the_time_zone_cannot_extend_a_running_clock(self, table, clock, ana):
        set_user("Ana", time_zone="America/Sao_Paulo")
        table(*HANDS, pace="days", turn_seconds=8 * HOUR, public=False)
        set_user("Ana", time_zone="Asia/Tokyo")
        ana.press("pause")
        ana.press("resume")
        ana.browser.post("/settings/vacation/", {"days": 1})
        ana.browser.post("/settings/vacation/", {"end": ""})
        assert clock.until(ana.view()["turn_ends_at"]) == 8 * HOUR

    def test_a_pause_over_a_night_keeps_the_time_left_and_no_more(self, table, clock, ana):
        set_user("Ana", time_zone="America/Sao_Paulo")
        table(*HANDS, pace="days", public=False)
        clock.run(12 * HOUR)
        ana.press("pause")
        clock.run(12 * HOUR)
        ana.press("resume")
        assert clock.until(ana.view()["turn_ends_at"]) == 12 * HOUR

    def test_a_vacation_stops_the_clock_in_view_of_the_table(self, table, clock, ana, bia):
        table(*HANDS, pace="days")
        clock.run(20 * HOUR)
        ana.browser.post("/settings/vacation/", {"days": 5})
        view = bia.view()
        assert clock.until(view["players"][0]["vacation_until"]) == clock.until(view["resting_until"]) == 5 * DAY
        assert clock.until(view["turn_ends_at"]) == 5 * DAY + 4 * HOUR
        clock.run(DAY + HOUR)
        ana.browser.post("/settings/vacation/", {"end": ""})
        view = bia.view()
        assert view["players"][0]["vacation_until"] is None
        assert clock.until(view["turn_ends_at"]) == 4 * HOUR
        assert User.named("Ana").vacation_days_left() == 28

    def test_a_turn_that_comes_during_a_vacation_starts_after_it(self, table, clock, ana, bia):
        table(*HANDS, pace="days", cut_seconds=0)
        bia.browser.post("/settings/vacation/", {"days": 3})
        assert clock.until(ana.play("red-1")["turn_ends_at"]) == 4 * DAY

    def test_there_are_thirty_vacation_days_in_a_year(self, clock, ana):
        def take(days):
            return ana.browser.post(
                "/settings/vacation/", {"days": days}, headers={"Referer": "/settings/"}, follow=True
            ).text

        assert "you have 30 left" in take(31)
        assert "You are on vacation until" in take(25)
        assert "You are already on vacation" in take(1)
        clock.skip(26 * DAY)
        assert "and you have 5 left" in take(6)
        clock.skip(340 * DAY)
        assert User.named("Ana").vacation_days_left() == 30
