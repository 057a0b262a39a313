from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog.attributes import likeness, tidy_value

SPELLINGS = {
    "8 GB": ["8GB", "8gb", "8192 MB", "8192mb", "8000 MB", "8.0 GB", "8 Go", "8\xa0ГБ"],
    "1 TB": ["1TB", "1024 GB", "1000 GB", "1048576 MB", "1 terabyte"],
    "1.5 GB": ["1536 MB", "1,5GB"],
    "500 GB": ["500gb"],
    "750 ml": ["0,75 l", "0.750 L", "75cl", "750ML", ".75 litre"],
    "2 L": ["2L", "2l", "2000 ml", "2 Liters"],
    "1.5 kg": ["1.5kg", "1500 g", "1,50 KG", "1500 G"],
    "1234 g": ["1234g", "1.2340 kg"],
    "15.6 inch": ['15.6"', "15,6 Zoll", "15.6-inch", "15.6 in.", "15.6″", "15.60 Inches"],
    "2.4 GHz": ["2.4ghz", "2,40 GHZ", "2400 MHz"],
    "2200 W": ["2200w", "2.2 kW", "2200 Watts"],
    "5000 mAh": ["5000MAH", "5,000 mAh"],
    "200 mm": ["200MM"],
    "12 fl oz": ["12 FL. OZ."],
}
NO_MEASURES = [
    *("", "5G", "5g", "4 G", "500G", "3M", "8.5 M", "6m", "M", "2XL", "32L", "316L", "32A", "4K"),
    *("100 Mb", "8Gb", "1,299", "1,299 g", "1.299 kg", "007 mm", "2 in 1", "8GB DDR4", "10-12 kg"),
    *("1/2 inch", "1.2.3 kg", "Blue", "2019", ". kg", "5'", "6 Mo"),
]
UNITS = {"mg": 1, "g": 10**3, "kg": 10**6, "ml": 1, "cl": 10, "L": 1000, "W": 1, "kW": 1000}
UNITS |= {"Hz": 1, "kHz": 10**3, "MHz": 10**6, "GHz": 10**9, "inch": 1, "cm": 1}
numbers = st.from_regex(r"(0|[1-9][0-9]{0,6})(000|024)?([.,][0-9]{1,5})?", fullmatch=True)


@pytest.mark.parametrize("tidy", SPELLINGS)
def test_spellings_of_a_measure_are_one_value(tidy):
    assert {tidy_value(each) for each in (tidy, *SPELLINGS[tidy])} == {tidy}


@pytest.mark.parametrize("text", NO_MEASURES)
def test_other_text_is_left_alone(text):
    assert tidy_value(text) == text


@settings(max_examples=500)
@given(
    numbers,
    st.sampled_from(["", " ", "-"]),
    st.sampled_from([*UNITS, "KB", "mb", "GB", "TB", "mAh", "l", "G", "m", '"']) | st.text(),
)
def test_tidying_twice_changes_nothing(number, gap, unit):
    once = tidy_value(number + gap + unit)
    assert tidy_value(once) == once


@settings(max_examples=500)
@given(numbers, st.sampled_from(list(UNITS)))
def test_the_amount_is_kept_exactly(number, unit):
    def amount(text):
        digits, unit = text.split()
        return Decimal(digits.replace(",", ".")) * UNITS[unit]

    assert amount(tidy_value(f"{number} {unit}")) == amount(f"{number} {unit}")


@pytest.mark.parametrize(
    ("ours", "theirs", "alike"),
    [
        ({"Color": "Space Grey", "Size": "M"}, {"size": "medium", "Colour": "space-gray"}, True),
        ({"Farbe": "Weiß", "Größe": "2XL"}, {"COLOR": "White", "Size": "XX-Large"}, True),
        ({"Storage": "1TB", "Length": "1.5 m"}, {"Capacity": "1024 GB", "Length": "150cm"}, True),
        ({"Size": "30L"}, {"Size": "30 litres"}, True),
        ({"Size": "42,5"}, {"Size": "42.5"}, True),
        ({"Size": "M"}, {"Size": "L"}, False),
        ({"Size": "3-6"}, {"Size": "36"}, False),
        ({"Size": "8.5"}, {"Size": "85"}, False),
        ({"Power": "-1.5"}, {"Power": "1.5"}, False),
        ({"Color": "Light blue"}, {"Color": "Blue"}, False),
        ({"Waist": "32", "Leg": "34"}, {"Waist": "34", "Leg": "32"}, False),
        ({"Size": "M"}, {}, False),
    ],
)
def test_variants_are_alike_only_when_they_say_the_same(ours, theirs, alike):
    assert (likeness(ours) == likeness(theirs)) is alike
