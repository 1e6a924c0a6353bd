import numpy as np
import pandas as pd
import pytest

from airshed.core.errors import AirshedError
from airshed.core.exposure import Calendar, Stays, address_exposure, parse_limits

DAYS = np.arange("2020-01-01", "2020-03-01", dtype="M8[D]").astype("M8[s]")
DAY = np.timedelta64(1, "D")


def times(*texts):
    return np.array(texts, dtype="M8[s]")


def test_against_a_table_of_every_address_and_day():
    rng = np.random.default_rng(0)
    values = np.where(rng.random((60, 50)) < 0.2, np.nan, rng.gamma(4, 5, (60, 50)))
    person = rng.permutation(np.arange(50) % 20)
    starts = DAYS[0] + rng.integers(-10, 50, 50) * DAY
    ends = starts + rng.integers(12, 40, 50) * DAY
    calendar = Calendar(DAYS, "day")
    stays = Stays.of(person, calendar, starts, ends)
    addresses, people = address_exposure(stays, calendar, values[:, None], parse_limits("25"), 0)

    long = pd.DataFrame(
        (row, person[row], day, dict(zip(DAYS, values[:, row])).get(day, np.nan))
        for row in range(50)
        for day in np.arange(starts[row], ends[row] + DAY, DAY)
    ).set_axis(["row", "person", "day", "value"], axis=1)
    for found, key in ((addresses, "row"), (people, "person")):
        daily = long.groupby([key, "day"]).value.mean().groupby(key)
        expected = daily.agg(["mean", "max", "size", "count", lambda v: (v > 25).sum()])
        columns = ["mean", "max", "days", "days_covered", "days_above"]
        np.testing.assert_allclose(found[columns], expected)


def test_a_monthly_map_weighs_by_the_days_lived_in_each_month():
    calendar = Calendar(times("2020-01-01", "2020-02-01"), "month")
    stays = Stays.of(np.arange(2), calendar, times("2020-01-22", "NaT"), times("2020-02-05", "NaT"))
    steps = np.array([[[10.0, 10.0]], [[40.0, 40.0]]])
    addresses, _ = address_exposure(stays, calendar, steps, parse_limits("who"), 0)
    np.testing.assert_allclose(addresses["mean"], [20, (310 + 29 * 40) / 60])
    assert "days_above" not in addresses


def test_an_end_that_names_a_month_takes_in_all_of_it():
    month = times("2020-02-01")
    stays = Stays.of(np.arange(1), Calendar(DAYS, "day"), month, month, "month")
    assert stays.after - stays.first == 29


def test_dates_the_wrong_way_round_are_refused():
    with pytest.raises(AirshedError, match="Row 2 ends before it starts"):
        Stays.of(np.arange(2), Calendar(DAYS, "day"), DAYS[[0, 9]], DAYS[[0, 8]])
