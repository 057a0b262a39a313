"""The seller's way in: upload, preview, correct, confirm."""

import csv
import io
import json
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone
from PIL import Image

from catalog.importing import passes
from catalog.models import Listing, Offer, Upload
from catalog.uploads.steps import tidy_uploads
from runs.jobs import recover_jobs
from runs.models import Job
from shops.models import Membership, Shop
from tests.catalog.seller import Seller, without_icons
from tests.page_forms import PageForm


@pytest.fixture
def seller(operator, sign_in, client):
    operator.catalog("a", "sku,title,price,cost\n1,Mug,5,2.37\n")
    sign_in(owns="a")
    return Seller(client)


def prices():
    return dict(Offer.objects.values_list("sku", "price"))


def downloaded(client, path):
    return b"".join(client.get(path).streaming_content).decode("utf-8-sig")


def test_the_preview_says_what_will_happen_and_only_confirming_does_it(seller, search):
    page = seller.preview("sku;title;price\n1;Mug;6,00\n2;Teapot;12,50\n3;Jug;<b>lots</b>\n").text
    for said in ("Price list", "Price $5.00 → $6.00", "Teapot", "&lt;b&gt;lots", "Not a number"):
        assert said in page
    assert prices() == {"1": 500}
    stored = Upload.objects.get().file

    assert "What changed" in seller.press("confirm").text
    assert prices() == {"1": 600, "2": 1250}
    assert search("teapot") == ["Teapot"]
    assert not default_storage.exists(stored)


def test_cancelling_imports_nothing_and_deletes_the_file(seller):
    seller.preview("sku,price\n1,6\n")
    stored = Upload.objects.get().file
    assert "Cancelled" in seller.press("cancel").text
    assert prices() == {"1": 500}
    assert not default_storage.exists(stored)


def test_an_unknown_header_is_mapped_once_and_remembered(seller, operator):
    header = "Vörunúmer;Heiti;Verð;Kostnaður\n"
    assert "No header row was found" in seller.preview(header + "7;Ketill;20;9\n").text
    seller.press("check", column_0="sku", column_1="title", column_2="price", column_3="cost")
    seller.press("confirm")
    seller.upload(header.replace("\n", ";Litur\n") + "8;Bolli;4;1;Red\n")
    rows = operator.export("catalog", "--shop", "a")
    assert [(row["title"], row["price"], row["cost"], row["Litur"]) for row in rows[1:]] == [
        ("Ketill", "20.00", "9.00", ""),
        ("Bolli", "4.00", "1.00", "Red"),
    ]


def test_a_map_is_not_applied_to_another_kind_of_file(seller):
    seller.preview("sku,price,Shelf,Row,Bay\n1,3,9,x,y\n")
    seller.press("check", column_1="cost", column_2="price")
    seller.press("confirm")
    seller.upload("sku,price\n1,7\n")
    assert Offer.objects.values_list("price", "cost").get() == (700, 300)


def test_confirming_with_a_changed_map_gives_a_new_preview_first(seller):
    seller.preview("sku,price,Shelf\n1,6,9\n")
    assert "$5.00 → $9.00" in seller.press("confirm", column_2="price").text
    assert prices() == {"1": 500}


def test_rejected_rows_are_downloaded_mended_and_uploaded_again(seller, client):
    seller.upload("SKU;Title;Price\n2;=Cup();soon\n3;Jug;4,50\n")
    text = downloaded(client, f"/seller/a/uploads/{Upload.objects.get().id}/rejected.csv")
    assert list(csv.reader(io.StringIO(text))) == [
        ["Problem", "SKU", "Title", "Price"],
        ["Row 2, price 'soon': not a number.", "2", "'=Cup()", "soon"],
    ]
    seller.upload(text.replace(",soon", ",3.00"))
    assert prices() == {"1": 500, "2": 300, "3": 450}
    assert Listing.objects.values_list("title", "attributes").get(key="sku:2") == ("=Cup()", {})


def test_a_price_far_off_needs_a_second_yes(seller):
    assert "from $5.00 to $0.05" in seller.preview("sku,price\n1,0.05\n").text
    assert "Confirm that this is meant" in seller.press("confirm").text
    assert prices() == {"1": 500}
    seller.press("confirm", despite_warnings="on")
    assert prices() == {"1": 5}


def test_a_file_that_has_become_a_mistake_since_its_preview_waits_again(seller, operator):
    seller.preview("sku,price\n1,1\n")
    operator.catalog("a", "sku,price\n1,100\n")
    assert "This looks like a mistake" in seller.press("confirm").text
    assert prices() == {"1": 10_000}


def test_missing_offers_are_hidden_only_on_request(seller, search):
    seller.upload("sku,title,price\n2,Cup,3\n")
    assert search("mug") == ["Mug"]
    seller.upload("sku,title,price\n2,Cup,3\n", unlist_missing="on")
    assert search("mug") == []
    assert "missing from a full upload" in seller.client.get("/seller/a/").text


def test_an_unusable_upload_says_why(seller):
    assert "damaged or cut short" in seller.preview("PK\x03\x04 nothing").text
    assert Upload.objects.values_list("status", "file").get() == ("failed", "")


def test_a_second_import_waits_for_the_first(seller):
    seller.preview("sku,price\n1,6\n")
    assert "<progress" in seller.press("confirm", worked=False).text
    seller.preview("sku,price\n1,7\n")
    assert "still being imported" in seller.press("confirm").text


def test_a_double_click_imports_once(seller):
    form = PageForm(seller.preview("sku,price\n1,6\n"), "format")
    form.send({"action": "confirm"})
    form.send({"action": "confirm"})
    assert Job.objects.filter(status="queued", kind="import upload").count() == 1


def test_an_oversized_upload_is_refused_unread(seller, settings):
    settings.MAX_UPLOAD_BYTES = 1000
    assert seller.send("x" * 1001).status_code == 413


def test_an_upload_cannot_name_the_servers_files(seller, tmp_path):
    Image.new("RGB", (9, 9)).save(private := tmp_path / "private.png")
    seller.upload(f"sku,image\n1,{private}\n")
    assert Listing.objects.values_list("images", "pictures").get() == ([str(private)], [])


def test_the_owner_downloads_the_catalog(seller, client, operator):
    exported = operator.run("export_catalog", "--shop", "a")
    assert downloaded(client, "/seller/a/catalog.csv") == exported


def test_staff_neither_see_nor_change_costs(seller, client, sign_in):
    seller.preview("sku,price,cost\n1,6,1.91\n")
    owners = f"/seller/a/uploads/{Upload.objects.get().id}/"
    Membership.objects.create(shop=Shop.objects.get(), user=sign_in(), role="staff")
    assert client.get(owners).status_code == 404
    assert "2.37" not in downloaded(client, "/seller/a/catalog.csv")
    assert "only an owner can change them" in seller.upload("sku,price,cost\n1,7,1\n").text
    assert Offer.objects.values_list("price", "cost").get() == (700, 237)


def test_the_operator_uploads_for_a_shop_but_sees_none_of_its_costs(seller, client, sign_in):
    sign_in(admin=True)
    assert "2.37" not in without_icons(seller.upload("sku,price,cost\n1,7,1\n"))
    assert Offer.objects.values_list("price", "cost").get() == (700, 100)
    assert client.get("/seller/a/catalog.csv").status_code == 403


def test_a_worker_that_lost_the_job_writes_nothing(seller, monkeypatch):
    in_turns = passes.in_turns

    def stall_until_given_up(*arguments):
        Job.objects.update(deadline=timezone.now() - timedelta(seconds=1))
        recover_jobs()
        return in_turns(*arguments)

    monkeypatch.setattr("marketplace.celery.app.send_task", lambda *args, **options: None)
    with monkeypatch.context() as patch:
        patch.setattr(passes, "in_turns", stall_until_given_up)
        seller.upload("sku,price\n1,99\n")
    assert (prices(), Upload.objects.get().status) == ({"1": 500}, "importing")
    assert "interrupted and then finished" in seller.page().text
    assert prices() == {"1": 9900}


def test_a_forgotten_preview_expires_with_its_files(seller):
    seller.preview("sku,price\n1,6\n1,x\n")
    files = Upload.objects.values_list("file", "rejected_file").get()
    assert all(map(default_storage.exists, files))
    Upload.objects.update(created=timezone.now() - timedelta(days=8))
    tidy_uploads()
    assert Upload.objects.get().status == "cancelled"
    assert not any(map(default_storage.exists, files))


def rejected(seller):
    return downloaded(
        seller.client, f"/seller/a/uploads/{Upload.objects.latest('id').id}/rejected.csv"
    )


def test_mended_magento_sources_are_still_magento_and_added_up(seller, operator):
    operator.catalog("a", "sku,title,price,status\nA,Secret,5,draft\n")
    seller.upload("source_code,sku,status,quantity\nnorth,A,1,10\nsouth,A,1,oops\nnorth,1,1,1\n")
    seller.upload(rejected(seller).replace(",oops", ",3"))
    offer = Offer.objects.get(sku="A")
    assert (offer.stock, offer.unlisted, offer.listing.attributes) == (13, "draft", {})


def test_mended_prestashop_list_is_read_like_its_file(seller):
    head = "Product ID;Image;Name;Reference;Category;Price (tax excl.);Price (tax incl.);"
    head += "Quantity;Status;Position\n"
    seller.upload(
        head + "1;;Mug;demo_1;Home;10.00;12.00;5;0;1\n2;;Cup;demo_1;Home;10.00;oops;5;0;2\n"
    )
    assert Upload.objects.latest("id").layout["format"] == "prestashop"
    seller.upload(rejected(seller).replace(",oops", ",20.00"))
    offers = Offer.objects.order_by("id").values_list("listing__title", "price", "unlisted")
    assert list(offers)[1:] == [("Mug", 1200, ""), ("Cup", 2000, "")]


def test_mended_in_stock_count_stays_a_count(seller):
    seller.upload("sku,title,price,In stock\nA,Mug,5,12\nB,Vase,oops,1\n")
    seller.upload(rejected(seller).replace(",oops", ",900"))
    assert Offer.objects.get(sku="B").stock == 1


def test_mended_variant_without_sku_joins_its_product(seller):
    file = "title,size,price\nShirt,S,10\nShirt,M,oops\nShirt,L,10\n"
    seller.upload(file)
    seller.upload(rejected(seller).replace(",oops", ",11"))
    seller.upload(file.replace("oops", "11"))
    assert Offer.objects.filter(listing__title="Shirt").count() == 3


def test_no_nul_reaches_json_columns_which_postgresql_refuses(seller):
    rows = "".join(f"{n},A fine thing number {n},5\n" for n in range(300))
    seller.preview("sku,title,price\nA,Mug\0,5\0\n" + rows)
    upload = Upload.objects.latest("id")
    assert upload.status == "waiting", upload.error
    assert "\\u0000" not in json.dumps([upload.layout, upload.job.result])


def test_confirming_one_warning_does_not_confirm_another(seller, operator):
    operator.catalog("a", "sku,title,price\n2,Cup,1\n")
    seller.preview("sku,price\n1,0.05\n2,1\n")
    operator.catalog("a", "sku,price\n2,100\n")
    assert "2 prices change" in seller.press("confirm", despite_warnings="on").text
    assert prices() == {"1": 500, "2": 10_000}
