import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviews.aspects.finding import LONGEST_QUOTE, find_mentions


def said(text, rating=None):
    (found,) = find_mentions([text], [rating])
    return " ".join(f"{'-=+'[each.sentiment]}{each.aspect.name.lower()}" for each in found)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Great kettle, but delivery took a month", "-delivery"),
        ("Great price and terrible quality", "-quality +price"),
        ("Great price too", "+price"),
        ("Excellent quality, price and service!", "+quality +price +service"),
        ("High quality. The price is high.", "+quality -price"),
        ("It feels cheap", "-quality"),
        ("It was cheap", "+price"),
        ("Pricey, but worth it", "+price"),
        ("Lovely, but the price!", "-price"),
        ("It isn’t worth the money", "-price"),
        ("Not expensive at all, and it never broke", "+quality +price"),
        ("I could tell it was well made", "+quality"),
        ("I wish it were cheaper", "-price"),
        ("The price was $4.99", "=price"),
        ("Don't waste your money", "-price"),
        ("Does what it is supposed to at a decent price", "+price"),
        ("Got it on sale", "+discounts"),
        ("The coupon didn't work", "-discounts"),
        ("The beans were stale", "-freshness"),
        ("Not fresh", "-freshness"),
        ("Where is my parcel?", "-delivery"),
        ("ARRIVED VERY QUICKLY", "+delivery"),
        ("I emailed support twice and they never replied", "-service"),
        ("A fresh scent, great arch support and a great deal of fun", ""),
        ("السعر غالي والجودة ممتازة", "+quality -price"),
        ("المنتج رائع لكن التوصيل بطيء جداً", "-delivery"),
        ("الخدمة ليست جيدة", "-service"),
        ("أين طلبي؟", "-delivery"),
        ("", ""),
    ],
)
def test_each_aspect_gets_its_own_sentiment(text, expected):
    assert said(text) == expected


def test_stars_settle_only_an_undecided_remark_on_quality():
    assert said("It tastes of seaweed. It cost $5.", 1) == "-quality =price"
    assert said("It tastes of seaweed. It cost $5.", 5) == "+quality =price"
    assert said("Flimsy, and delivery was slow", 5) == "-quality -delivery"


def test_only_a_plain_remark_goes_against_the_stars():
    assert said("My old one broke. Others are overpriced.", 5) == "=quality =price"
    assert said("It broke. It is overpriced.", 5) == "-quality -price"
    assert said("Great kettle, but delivery took a month", 5) == "-delivery"


def quotes(text):
    return [each.quote for each in find_mentions([text], [None])[0]]


def test_the_quote_is_the_clause_that_carries_the_verdict():
    assert quotes("Very well made, but delivery took a month. Oh well.") == [
        *("Very well made", "delivery took a month.")
    ]
    assert quotes("Shipping was fine. It arrived damaged.") == ["It arrived damaged."]
    (quote,) = quotes(f"{'and so on ' * 60}it is overpriced {'and so on ' * 60}")
    assert "it is overpriced" in quote


_PIECES = [
    *("price", "but", "not", "great", "stale", "shipping", "on sale", "support", "called", "don't"),
    *(" ", " ", " ", ",", ".", "\n", "(", "$", "4.5", "والسعر", "لكن", "ـ", "x" * 250, "İ", "½"),
]


@given(st.lists(st.sampled_from(_PIECES) | st.text(max_size=3), max_size=40), st.booleans())
def test_any_text_gives_short_verbatim_quotes_and_each_aspect_once(pieces, is_spaced):
    text = (" " * is_spaced).join(pieces)
    (found,) = find_mentions([text], [3])
    assert len({each.aspect for each in found}) == len(found)
    assert all(each.quote in text and 0 < len(each.quote) <= LONGEST_QUOTE for each in found)
