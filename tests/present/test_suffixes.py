"""The expected forms are written out in full, as a dictionary would spell them."""

import pytest

from rlbook.present.language import Language, using
from rlbook.present.numbers import number
from rlbook.present.suffixes import fit_start

TYPED = "ye yi de den nin yle si dir deki sinde nci şer"
FORMS = {
    0: "a ı da dan ın la ı dır daki ında ıncı ar",  # sıfır
    1: "e i de den in le i dir deki inde inci er",  # bir
    2: "ye yi de den nin yle si dir deki sinde nci şer",  # iki
    3: "e ü te ten ün le ü tür teki ünde üncü er",  # üç
    4: "e ü te ten ün le ü tür teki ünde üncü er",  # dört
    5: "e i te ten in le i tir teki inde inci er",  # beş
    6: "ya yı da dan nın yla sı dır daki sında ncı şar",  # altı
    7: "ye yi de den nin yle si dir deki sinde nci şer",  # yedi
    8: "e i de den in le i dir deki inde inci er",  # sekiz
    9: "a u da dan un la u dur daki unda uncu ar",  # dokuz
    10: "a u da dan un la u dur daki unda uncu ar",  # on
    20: "ye yi de den nin yle si dir deki sinde nci şer",  # yirmi
    30: "a u da dan un la u dur daki unda uncu ar",  # otuz
    40: "a ı ta tan ın la ı tır taki ında ıncı ar",  # kırk
    50: "ye yi de den nin yle si dir deki sinde nci şer",  # elli
    60: "a ı ta tan ın la ı tır taki ında ıncı ar",  # altmış
    70: "e i te ten in le i tir teki inde inci er",  # yetmiş
    80: "e i de den in le i dir deki inde inci er",  # seksen
    90: "a ı da dan ın la ı dır daki ında ıncı ar",  # doksan
    100: "e ü de den ün le ü dür deki ünde üncü er",  # yüz
    10**3: "e i de den in le i dir deki inde inci er",  # bin
    10**6: "a u da dan un la u dur daki unda uncu ar",  # milyon
    10**9: "a ı da dan ın la ı dır daki ında ıncı ar",  # milyar
    10**12: "a u da dan un la u dur daki unda uncu ar",  # trilyon
}


@pytest.fixture(autouse=True)
def _in_turkish():
    with using(Language("tr", {})):
        yield


@pytest.mark.parametrize("last", FORMS)
def test_every_last_word_takes_every_ending(last):
    longer = [last * 7, last * 30, last * 100] if last >= 1000 else [last + 4000]
    for value in [last, *longer] if last else [0]:
        for written in (number(value), number(-value), number(value, "d")):
            fitted = [fit_start(written, f"'{suffix}") for suffix in TYPED.split()]
            assert fitted == [f"'{form}" for form in FORMS[last].split()], written


@pytest.mark.parametrize(
    ("before", "typed", "fitted"),
    [
        ("%30", "'si", "'u"),
        ("2,75", "'den", "'ten"),
        ("2,50", "'ye", "'ye"),
        ("2,0", "'ye", "'a"),
        ("0,05", "'de", "'te"),
        ("0,600", "'si", "'ü"),
        ("1.000,000", "'de", "'da"),
        ("3,9 ± 0,4", "'dir", "'tür"),
        ("Tablo 7.4", "'deki", "'teki"),
        ("Şekil 2.10", "’de ve", "’da ve"),
        ("∞", "'ye", "'a"),
        ("A6", "'ye", "'ya"),
        ("6", "'dekilerden", "'dakilerden"),
        ("9", "'ninkini", "'unkini"),
        ("9", "'sindeki", "'undaki"),
        ("10", "'likti", "'luktu"),
        ("40", "'lerde", "'larda"),
        ("3", "'ydi", "'tü"),
        ("6", "'ymiş", "'ymış"),
        ("40", "'yse", "'sa"),
        ("9", "'yken", "'ken"),
        ("6", "'şerli", "'şarlı"),
        ("3", "'miz", "'ümüz"),
        ("3", "'siz", "'süz"),
        ("6", "'ten", "'dan"),
        ("3", "'ünde", "'ünde"),
        ("3", "' de", "' de"),
    ],
)
def test_decimals_links_and_longer_endings(before, typed, fitted):
    assert fit_start(before, typed) == fitted


@pytest.mark.parametrize(
    ("before", "typed", "cause"),
    [("6", "'i", "as it would follow iki"), ("UCB", "'de", "only to a number")],
)
def test_what_cannot_be_told_is_refused(before, typed, cause):
    with pytest.raises(ValueError, match=cause):
        fit_start(before, typed)


def test_another_language_keeps_its_apostrophes():
    with using(Language("en")):
        assert fit_start("6", "'ers") == "'ers"
