"""The rule alone, on generated offers."""

from hypothesis import given, settings
from hypothesis import strategies as st

from storefront.product.best_offer import CONDITIONS, Reason, Stock, Terms, best_offer
from storefront.product.delivery import Reach

RANKS = {"bad": 0, "": 1, "average": 1, "good": 2}


@st.composite
def offer_lists(draw):
    """Mostly close rivals, as the fine points of the rule concern only those."""
    offers = []
    for id_ in range(draw(st.integers(1, 7))):
        reach = draw(st.sampled_from([Reach.DELIVERS] * 6 + list(Reach)))
        offers.append(
            Terms(
                id=id_,
                total=draw(st.sampled_from([1000, 1000, 1001, 1010, 1020, 1021, 500, 3000])),
                condition=draw(st.sampled_from(["new"] * 5 + list(CONDITIONS))),
                stock=draw(st.sampled_from([Stock.IN_STOCK] * 6 + list(Stock))),
                reach=reach,
                days=draw(st.integers(0, 8)) if reach is Reach.DELIVERS else 0,
                rating=draw(st.sampled_from([None, 20, 40, 44, 45, 50])),
                grade=draw(st.sampled_from(["", "", "good", "average", "bad"])),
            )
        )
    return offers


def able(offers):
    reaches = (Reach.DELIVERS, Reach.NOT_STATED)
    return [each for each in offers if each.stock is Stock.IN_STOCK and each.reach in reaches]


def rivals(offers, best):
    kind = (best.reach, best.condition)
    return [e for e in able(offers) if e != best and (e.reach, e.condition) == kind]


thorough = settings(max_examples=300)


@thorough
@given(offer_lists())
def test_the_best_can_be_had_and_is_of_the_best_kind_that_can(offers):
    verdict = best_offer(offers)
    assert bool(verdict) == bool(able(offers))
    if verdict:
        best = verdict.best
        assert best in able(offers)
        if any(each.reach is Reach.DELIVERS for each in able(offers)):
            assert best.reach is Reach.DELIVERS
        for each in able(offers):
            if each.reach is best.reach:
                assert CONDITIONS.index(each.condition) >= CONDITIONS.index(best.condition)


@thorough
@given(offer_lists())
def test_the_reason_is_true_and_the_best_is_never_much_dearer(offers):
    if not (verdict := best_offer(offers)):
        return
    best, others = verdict.best, rivals(offers, verdict.best)
    lowest = min(each.total for each in (best, *others))
    assert verdict.extra == best.total - lowest <= lowest * 0.02
    cheapest = [each for each in others if each.total == lowest]
    assert {
        Reason.ONLY_OFFER: offers == [best],
        Reason.LOWEST_PRICE: all(best.total < each.total for each in others),
        Reason.SAME_PRICE: best.total == lowest and cheapest,
        Reason.FASTER: any(each.days > best.days for each in cheapest),
        Reason.BETTER_RATED: any((each.rating or 99) < (best.rating or 0) for each in cheapest),
        Reason.BETTER_GRADED: any(RANKS[each.grade] < RANKS[best.grade] for each in cheapest),
    }[verdict.reason]


@thorough
@given(offer_lists())
def test_no_rival_is_at_least_as_good_in_every_way_and_better_in_one(offers):
    if (verdict := best_offer(offers)) and (best := verdict.best).rating:
        for each in (each for each in rivals(offers, best) if each.rating):
            gains = (best.total - each.total, best.days - each.days, each.rating - best.rating)
            gains += (RANKS[each.grade] - RANKS[best.grade],)
            assert min(gains) < 0 or max(gains) == 0


@thorough
@given(offer_lists(), st.randoms())
def test_neither_order_nor_offers_that_cannot_be_had_change_the_best(offers, random):
    verdict, shuffled = best_offer(offers), random.sample(offers, len(offers))
    assert best_offer(shuffled) == verdict
    if verdict:
        assert best_offer(able(offers)).best == verdict.best


@thorough
@given(offer_lists(), st.dictionaries(st.integers(0, 6), st.integers(10, 50)))
def test_taste_chooses_only_among_offers_of_the_same_price_and_terms(offers, likings):
    usual, own = best_offer(offers), best_offer(offers, likings)
    assert (own == usual) != bool(own and own.is_personal)
    if own != usual:
        aside = {"id": 0, "rating": 0, "grade": ""}
        assert own.best._replace(**aside) == usual.best._replace(**aside)
        assert RANKS[own.best.grade] == RANKS[usual.best.grade]
        assert likings[own.best.id] > likings.get(usual.best.id, 0)


@thorough
@given(offer_lists())
def test_a_better_grade_never_costs_a_shop_the_best_offer(offers):
    if verdict := best_offer(offers):
        raised = [e._replace(grade="good") if e == verdict.best else e for e in offers]
        assert best_offer(raised).best.id == verdict.best.id


def test_taste_does_not_lend_one_shops_rating_to_a_dearer_offer():
    offers = [offer(1, 1000), offer(2, 1010, rating=48), offer(3, 1010), offer(4, 1010, rating=46)]
    assert best_offer(offers, {3: 50}).best.id == 2
    assert best_offer(offers, {3: 50, 4: 40})[1:] == (Reason.BETTER_RATED, 10, True)


def offer(id_, total, days=3, rating=40, grade=""):
    return Terms(id_, total, "new", Stock.IN_STOCK, Reach.DELIVERS, days, rating, grade)


def test_where_a_little_more_money_stops_buying_a_better_offer():
    for rival, wins in (
        (offer(2, 1020, rating=45), True),
        (offer(2, 1021, rating=50), False),
        (offer(2, 1001, rating=44), False),
        (offer(2, 1001, rating=None), False),
        (offer(2, 1020, days=0), True),
        (offer(2, 1001, days=1), False),
        (offer(2, 1001, days=0, rating=35), False),
        (offer(2, 1000, days=2), True),
        (offer(2, 1000, rating=41), True),
        (offer(2, 1000), False),
        (offer(2, 1020, rating=None, grade="good"), True),
        (offer(2, 1021, grade="good"), False),
        (offer(2, 1000, grade="average"), False),
        (offer(2, 1001, days=0, rating=50, grade="bad"), False),
        (offer(2, 981, grade="bad"), False),
        (offer(2, 980, grade="bad"), True),
    ):
        assert (best_offer([offer(1, 1000), rival]).best == rival) == wins, rival
