import numpy as np
import pytest
from scipy.special import stdtrit

from rlbook.stats import Z, estimate, interval_factor, unpaired_difference


def test_a_worked_case():
    result = estimate([[1, 3], [0, 0]])
    assert (result[0].mean, result[0].error) == (2, 1)
    # With two samples, Student's t is the Cauchy distribution.
    reach = np.tan(np.pi * 0.475)
    assert (result[0].low, result[0].high) == pytest.approx((2 - reach, 2 + reach))
    assert result[1].margin == 0


@pytest.mark.parametrize("n", [2, 4, 20, 200])
def test_the_interval_covers_the_truth_as_often_as_it_says(n):
    result = estimate(np.random.default_rng(0).normal(size=(40_000, n)))
    covers = (result.low < 0) & (result.high > 0)
    assert covers.mean() == pytest.approx(0.95, abs=0.004)


def test_the_factor_is_that_of_printed_tables():
    factors = [interval_factor(n) for n in (4, 20, 10**7)]
    assert factors == pytest.approx([3.182, 2.093, Z], abs=5e-4)


def test_the_factor_is_scipys_to_twelve_digits():
    sizes = [*range(2, 700), *(3 * 10**power for power in range(3, 10))]
    factors = [interval_factor(n) for n in sizes]
    assert factors == pytest.approx(stdtrit(np.array(sizes) - 1, 0.975), rel=1e-12)


def test_masked_samples_are_left_out():
    rows = np.ma.masked_invalid([[1, 3, np.nan, np.inf], [2, 4, 9, 5]])
    kept = [estimate([1, 3]), estimate([2, 4, 9, 5])]
    assert estimate(rows[0]) == kept[0]
    for result in (estimate(rows), estimate(rows.T, axis=0), estimate(list(rows))):
        assert [result[0], result[1]] == kept
        assert result.high.tolist() == [each.high for each in kept]
        assert unpaired_difference(result, kept[1])[0].factor == kept[0].factor
    with pytest.raises(ValueError, match="at least 2 samples, not 1"):
        estimate(rows, axis=0)


def test_an_unpaired_difference_adds_variances_and_trusts_the_smaller_sample():
    few, more = estimate([7, 13]), estimate([-10, 2, 2, 2, 14])
    for lead, mean in (
        (unpaired_difference(few, more), 8),
        (unpaired_difference(more, few), -8),
    ):
        assert (lead.mean, lead.error**2) == pytest.approx((mean, 9 + 72 / 5))
        assert lead.factor == few.factor


def test_one_sample_has_no_standard_error():
    with pytest.raises(ValueError, match="at least 2"):
        estimate([1.0])
