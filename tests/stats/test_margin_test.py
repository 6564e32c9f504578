import numpy as np
import pytest

from tournaments.margin_test import AT_EACH_END, FEWEST_SETS, MarginTest, share_of_margin
from tournaments.sequential import MarginHypotheses, log_likelihood_ratio, stored_hypotheses


def followed(sets, **bounds):
    test = MarginTest(MarginHypotheses(**bounds))
    for leads in sets:
        test.add(leads)
        if test.verdict != "inconclusive":
            break
    return test


def test_it_is_the_test_by_wins_on_another_scale():
    scores = [1, 0.5, 0, 0.75, 0.25, 1, 0.5, 0.75] * 5
    test = followed([[200 * score - 100] for score in scores], margin0=0, margin1=2)
    counts = {score: scores.count(score) for score in scores}
    counts = {score: n + AT_EACH_END * (score in (0, 1)) for score, n in counts.items()}
    by_wins = log_likelihood_ratio(counts, 0, 400 * np.log10(51 / 49))
    assert test.llr == pytest.approx(by_wins)


@pytest.mark.slow
@pytest.mark.parametrize(("lead", "wrong"), [(0, "better"), (4, "not better")])
def test_error_rates_hold_for_skewed_margins(lead, wrong):
    draws = lead + 10 * np.random.default_rng(lead).exponential(size=(150, 400, 2)).round(1) - 10
    verdicts = [followed(sets.tolist(), margin0=0, margin1=4).verdict for sets in draws]
    assert "inconclusive" not in verdicts
    assert verdicts.count(wrong) <= 0.08 * len(verdicts)


def test_the_default_bounds_suit_any_scale_of_points():
    sets = np.random.default_rng(0).normal(0.3, 1, (500, 2))
    small, large = followed(sets.tolist()), followed((1000 * sets).tolist())
    assert (small.verdict, small.sets) == ("better", large.sets)
    assert large.bounds == pytest.approx((0, 1000 * small.bounds[1]))
    assert share_of_margin(20) == pytest.approx(0.072, abs=1e-3)


@pytest.mark.parametrize(
    ("leads", "verdict"),
    [([50, -50], "not better"), ([0, 0], "not better"), ([3, 3], "better"), ([None] * 2, "better")],
)
def test_it_stops_on_sets_that_are_all_alike_but_not_at_once(leads, verdict):
    test = followed([leads] * 200)
    assert test.verdict == verdict
    assert test.sets >= FEWEST_SETS


def test_a_few_level_sets_do_not_rule_out_a_rare_wide_lead():
    assert followed([[50, -50]] * 60).verdict == "inconclusive"


@pytest.mark.parametrize("bounds", [(1, 1), (None, 1), (0, "1")])
def test_damaged_bounds_are_refused(bounds):
    with pytest.raises(ValueError, match="margin"):
        stored_hypotheses(dict(zip(("margin0", "margin1"), bounds, strict=True)))
