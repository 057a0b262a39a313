import re
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from catalog.editing.takedowns import restore_listing, take_down
from catalog.models import Offer, PriceChange
from core.charts import Step, round_ticks, step_chart
from core.locales import day
from shops.holidays import plan_holiday
from shops.models import Shop
from shops.registration import set_status
from storefront.product.price_history import MOST_CHANGES, lowest_prices

START = datetime(2026, 1, 1, tzinfo=UTC)


def ago(days):
    return timezone.now() - timedelta(days=days)


@pytest.fixture
def sell(operator):
    """`past` are prices by how many days ago they were set."""

    def sell(shop, price, past=None, from_sales=False, **columns):
        row = {"sku": 1, "title": "Kettle", "barcode": "4006381333931", "price": price}
        operator.catalog(shop, [row | columns])
        offer = Offer.objects.get(shop__slug=shop)
        PriceChange.objects.bulk_create(
            PriceChange(offer=offer, time=ago(days), price=cents, from_sales=from_sales)
            for days, cents in (past or {}).items()
        )
        return f"/products/{offer.listing.product_id}/"

    return sell


def history(client, path, **parameters):
    page = client.get(path, parameters).text
    return re.search(r'<section id="price-history">.*?</section>', page, re.S)[0]


def listed(section):
    return re.findall(r"<dd>([^<]+)", section)[::-1]


def test_the_chart_follows_the_lowest_of_all_shops_for_a_year(sell, client):
    sell("a", 30, {900: 100, 400: 4000, 100: 2000, 50: 3000})
    section = history(client, sell("b", 35, {200: 2500, 80: None, 10: 3500}))
    assert listed(section) == ["$40.00", "$25.00", "$20.00", "$30.00"]
    assert f"lowest was $20.00 ({day(ago(100))})" in section
    assert f"highest $40.00 ({day(ago(365))})" in section
    assert "<svg" in section


def test_hidden_sold_out_and_used_offers_do_not_lower_it(sell, client):
    sell("suspended", 1, {20: 50})
    sell("empty", 2, {20: 60}, stock=0)
    sell("used", 3, {20: 70}, condition="used")
    path = sell("a", 30, {20: 4000})
    Shop.objects.filter(slug="suspended").update(status=Shop.Status.SUSPENDED)
    assert listed(history(client, path)) == ["$40.00", "$30.00"]
    assert listed(history(client, path, condition="used")) == ["$0.70", "$3.00"]


def test_a_price_that_never_changed_gets_a_sentence_and_no_chart(sell, client):
    section = history(client, sell("a", 30, {20: 3000}))
    assert f"$30.00, unchanged since {day(ago(20))}." in section
    assert "<svg" not in section


def test_prices_inferred_from_sales_are_marked(sell, client):
    section = history(client, sell("a", 30, {20: 2500}, from_sales=True))
    assert listed(section) == ["$25.00 (inferred)", "$30.00"]
    assert 'estimated" d="M0' in section


def test_a_long_history_is_cut_where_a_price_is_no_longer_known(sell, client):
    sell("steady", 30, {300: 3000})
    path = sell("restless", 20, {n / 10: 1000 + n % 2 for n in range(1, 2001)})
    section = history(client, path)
    assert f"Since {day(ago((MOST_CHANGES // 2 - 1) / 10))}" in section
    assert "highest $20.00" in section


@given(
    st.lists(st.dictionaries(st.integers(0, 12), st.none() | st.integers(1, 5)), max_size=4),
    st.integers(0, 12),
)
def test_on_each_day_the_step_is_the_lowest_price_then_asked(offers, since):
    def on(number):
        return START + timedelta(days=number)

    changes = {
        at: [Step(on(n), price) for n, price in its.items()] for at, its in enumerate(offers)
    }
    steps = lowest_prices(changes, on(since))
    for number in range(since, 14):
        asked = [its[max(days)] for its in offers if (days := [n for n in its if n <= number])]
        drawn = [None, *(step.value for step in steps if step.time <= on(number))][-1]
        assert drawn == min(filter(None, asked), default=None)


@given(st.integers(1, 2**62), st.integers(0, 2**40))
def test_a_few_ticks_enclose_any_values(low, span):
    ticks = round_ticks(low, low + span)
    assert 0 <= ticks[0] < low <= low + span <= ticks[-1]
    assert 2 <= len(ticks) <= 5


def test_the_line_steps_and_leaves_gaps():
    steps = [Step(START + timedelta(days=n), value) for n, value in enumerate((40, 20, None, 30))]
    chart = step_chart(steps, START + timedelta(days=4), value_label=str, time_label=day)
    assert chart.value_labels == ["40", "30", "20", "10"]
    assert chart.line == "M0 0V0H250V666H500M750 333V333H1000"
    assert chart.time_labels == ["Jan 1, 2026", "Jan 3, 2026", "Jan 5, 2026"]


def hide_by_column(name, hidden, shown):
    return lambda operator, on: operator.catalog("a", [{"sku": 1, name: hidden if on else shown}])


def suspend(operator, on):
    set_status(Shop.objects.get(), Shop.Status.SUSPENDED if on else Shop.Status.APPROVED)


def go_away(operator, on):
    today = timezone.localdate()
    plan_holiday(Shop.objects.get(), today if on else today + timedelta(days=9), None, "")


def withdraw(operator, on):
    listing_id = Offer.objects.get().listing_id
    take_down(listing_id, "Fakes") if on else restore_listing(listing_id)


@pytest.mark.parametrize(
    "hide",
    [
        hide_by_column("status", "draft", "published"),
        hide_by_column("stock", 0, 5),
        hide_by_column("availability", "sold out", "backorder"),
        suspend,
        go_away,
        withdraw,
    ],
)
def test_prices_that_nobody_could_pay_are_not_shown(sell, operator, client, hide):
    path = sell("a", 30)
    hide(operator, True)
    for price in (1, 900, 50):
        operator.catalog("a", [{"sku": 1, "price": price}])
    hide(operator, False)
    assert listed(history(client, path)) == ["$30.00", "Not for sale", "$50.00"]


def test_a_history_starts_when_a_draft_is_published_and_says_when_it_sells_out(sell, client):
    sell("a", 1, status="draft")
    path = sell("a", 50, status="published")
    assert "$50.00, unchanged since" in history(client, path)
    assert "Out of stock. The last price was $50.00." in history(client, sell("a", 2, stock=0))
