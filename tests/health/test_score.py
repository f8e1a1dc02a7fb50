import pytest

from naysay.config.models import Settings
from naysay.health.distance import distance
from naysay.health.score import band, cch, cch_raw


@pytest.mark.parametrize(
    ("afr", "cf", "evr", "fdi", "raw", "score"),
    [
        (0.15, 0.10, 0.40, 0.30, 0.2425, 1.0),
        (0.05, 0.20, 0.20, 0.60, 0.2425, 0.6833),
        (0, 0.50, 0, 0.50, 0.225, 0.45),
        (0.65, 0.50, 0.90, 0.85, 0.7275, 0.8875),
        (0, 0, 0, 0.50, 0.10, 0.20),
        (0.20, 0.20, None, 0.15, None, 0.8571),
        (None, None, None, 0.50, None, None),
    ],
)
def test_the_formula(afr, cf, evr, fdi, raw, score):
    measures = {"afr": afr, "cf": cf, "evr": evr, "fdi": fdi}
    assert (cch_raw(measures), cch(measures, Settings())) == (raw, score)


@pytest.mark.parametrize(
    ("score", "named"),
    [
        (0.7001, "healthy"),
        (0.7, "caution"),
        (0.5, "caution"),
        (0.4999, "warning"),
        (0.3, "warning"),
        (0.29, "critical"),
    ],
)
def test_the_bands(score, named):
    assert band(score, Settings()) == named


def test_a_lapsing_session_is_at_best_warning():
    assert [band(score, Settings(), lapsing=True) for score in (0.9, 0.1)] == ["warning", "critical"]


def test_distance_weighs_words_by_the_log_of_their_count():
    assert distance("Red RED blue", "red green") == pytest.approx(
        1 - 1.693147 / (1.966405 * 2**0.5), abs=1e-5
    )
    assert distance("same words", "Words, same.") == pytest.approx(0)
    assert distance("東京都", "京都府") == pytest.approx(0.5)


@pytest.mark.parametrize("target", [(0.7, 0.3), (15, 30), (-0.1, 0.3)])
def test_a_target_that_is_no_range_of_fractions_is_refused(target):
    with pytest.raises(ValueError, match="from 0 to 1"):
        Settings(targets={"afr": target})
