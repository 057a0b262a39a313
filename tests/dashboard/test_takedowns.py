import pytest

from catalog.models import Listing
from tests.page_forms import PageForm

WATCH = "sku,title,price,cost,barcode\nW-1,Replica watch,50,777.77,4006381333931\n"


@pytest.fixture
def take_down(operator, client, sign_in):
    operator.catalog("a", WATCH)
    sign_in(owns="a")

    def take_down(reason="Counterfeit"):
        sign_in(admin=True)
        page = client.get("/dashboard/listings/?shop=a")
        return PageForm(page, "/take-down/").send({"reason": reason})

    return take_down


def test_a_listing_stays_down_until_the_operator_restores_it(
    take_down, operator, client, sign_in, search, mailoutbox, django_capture_on_commit_callbacks
):
    listing = Listing.objects.get()
    assert search("watch") == ["Replica watch"]
    with django_capture_on_commit_callbacks(execute=True):
        take_down()
    (mail,) = mailoutbox
    assert "Counterfeit" in mail.body

    operator.catalog("a", WATCH.replace("50", "45"))
    sign_in(owns="a")
    page = client.get(f"/seller/a/products/{listing.id}/")
    assert "Taken down by the operator: Counterfeit" in page.text
    PageForm(page, "title").send({"title": "Honest watch", "offer-unlisted": ""})
    assert search("watch") == []
    for path in ("/products/{}/", "/api/v1/products/{}/"):
        assert client.get(path.format(listing.product_id)).status_code == 404
    assert client.post(f"/dashboard/listings/{listing.id}/restore/").status_code == 403

    sign_in(admin=True)
    PageForm(client.get("/dashboard/listings/?down"), "/restore/").send()
    assert search("watch") == ["Honest watch"]


def test_a_shared_page_goes_on_without_it(take_down, operator, client, search):
    operator.catalog("b", WATCH.replace("Replica", "Steel").replace("50", "60"))
    assert len(search("watch")) == 1
    take_down()
    assert (search("watch"), search("replica")) == (["Steel watch"], [])
    page = client.get(f"/products/{operator.product_ids('b')['W-1']}/", follow=True)
    assert "Replica" not in page.text


@pytest.mark.parametrize("reason", [" ", "x" * 301])
def test_it_needs_a_reason(take_down, search, reason):
    assert "Give the seller a reason" in take_down(reason).text
    assert search("watch") == ["Replica watch"]


def test_the_operator_finds_listings_and_sees_no_cost(take_down, operator, client, sign_in):
    operator.catalog("b", "sku,title,price\nP,Steel pan,5\n")
    sign_in(admin=True)

    def found(**asked):
        page = client.get("/dashboard/listings/", asked).text
        assert "777.77" not in page
        return [title for title in ("Replica watch", "Steel pan") if title in page]

    assert len(found()) == 2
    assert found(shop="b") == found(q="PAN") == ["Steel pan"]
    assert found(q="w-1") == found(q="4006381333931") == ["Replica watch"]
    assert found(down="on") == []
