import math

import numpy as np
import pytest
from babel.numbers import parse_decimal
from hypothesis import given, settings
from hypothesis import strategies as st

from rlbook.present.language import Language, using
from rlbook.present.numbers import as_tex, in_python_format, number
from rlbook.present.words import Label, Verbatim, text
from rlbook.stats import Estimate

CASES = [
    (-16.4921, ".3f", "−16,492", "−16.492"),
    (33811, "", "33.811", "33,811"),
    (np.int64(33811), "", "33.811", "33,811"),
    (np.float64(1.5), "", "1,5", "1.5"),
    (0.1 + 0.2, "", "0,3", "0.3"),
    (0.731, ".0%", "%73", "73%"),
    (-0.0125, ".2%", "−%1,25", "−1.25%"),
    (1.5, "+.1f", "+1,5", "+1.5"),
    (-0.0001, ".3f", "0,000", "0.000"),
    (2.5, ".0f", "3", "3"),
    (-0.5, ".0f", "−1", "−1"),
    (np.mean([27, 22, 21, 27]), ".1f", "24,3", "24.3"),
    (2.675, ".2f", "2,68", "2.68"),
    (2.665, ".2f", "2,67", "2.67"),
    (1.15 * 3, ".1f", "3,5", "3.5"),
    (3.4499999999, ".1f", "3,4", "3.4"),
    (1234567890123.46, ".0f", "1.234.567.890.123", "1,234,567,890,123"),
    (0.1 + 0.2, ".17f", "0,30000000000000004", "0.30000000000000004"),
    (0.145, ".0%", "%15", "15%"),
    (12345678, "d", "12345678", "12345678"),
    (0.1234567890123456, ".16f", "0,1234567890123456", "0.1234567890123456"),
    (math.inf, "", "∞", "∞"),
    (Estimate(2.0, 0.5), ".2f", "2,00\xa0±\xa00,98", "2.00\xa0±\xa00.98"),
    ([0.1, 0.25], "", "0,1; 0,25", "0.1, 0.25"),
    (np.array([20.0, 40.0]), "", "20, 40", "20, 40"),
    (np.array([20.0, 40.0]), ".1f", "20,0; 40,0", "20.0, 40.0"),
    ([], "", "–", "–"),
    (None, "", "–", "–"),
    (Label("ε = {e}", e=0.1), "", "ε = 0,1", "ε = 0.1"),
    (Verbatim("numpy"), "", "numpy", "numpy"),
]


@pytest.mark.parametrize(("value", "spec", "turkish", "thai"), CASES)
def test_each_language_has_its_own_format(value, spec, turkish, thai):
    for code, expected in (("tr", turkish), ("th", thai)):
        with using(Language(code, {})):
            assert text(value, spec) == expected


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.floats(-1e9, 1e9), st.integers(0, 5), st.sampled_from(["tr", "th", "de"]))
def test_a_shown_number_reads_back_within_its_rounding(value, places, code):
    with using(Language(code)):
        shown = number(value, f".{places}f")
    read = float(parse_decimal(shown.replace("−", "-"), code))
    assert abs(read - value) <= 0.5 * 10**-places + 1e-6


@pytest.mark.parametrize(
    ("value", "spec", "cause"),
    [
        (1 / 3, "", "needs a format"),
        (1e-15, "", "needs a format"),
        (math.nan, ".1f", "NaN"),
        (1, "x", "unknown number format"),
    ],
)
def test_a_number_that_cannot_be_shown_truly_is_refused(value, spec, cause):
    with pytest.raises(ValueError, match=cause):
        number(value, spec)


def test_tex_keeps_a_comma_tight_and_a_percent_sign_visible(turkish):
    assert as_tex(number(-0.125, ".1%")) == r"-\%12{,}5"
    assert as_tex(text([1, 2])) == "1, 2"


@pytest.mark.parametrize(
    ("value", "spec", "shown"),
    [
        (1234.25, ",.1f", "1,234.3"),
        (-2.675, "6.2f", " -2.68"),
        (1250, ".1e", "1.3e+03"),
        (0.125, ".2g", "0.13"),
        (0.1, ">4", " 0.1"),
        (0.5, ".15e", "5.000000000000000e-01"),
        (255, "x", "ff"),
    ],
)
def test_a_pasted_value_in_pythons_own_format_rounds_alike(value, spec, shown):
    assert in_python_format(value, spec) == shown
