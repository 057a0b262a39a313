"""What the catalog says reaches each reader in their language. What it stores as data does not."""

import io

import pytest
from babel.messages import Catalog
from babel.messages.mofile import write_mo
from django.utils import translation

from catalog.feeds.schedule import run_due_feeds
from catalog.matching.comparing import vocabulary
from catalog.matching.explaining import DIMENSIONS
from catalog.models import Feed, Listing, Match, MatchReport, Offer, PictureFailure, Upload
from runs.jobs import perform
from runs.models import Job
from tests.catalog.seller import Seller
from tests.page_forms import PageForm

# A stand-in translation. German also writes its numbers and prices otherwise.
GERMAN = {
    "not a number": "keine Zahl",
    "Row %(row)s, %(cell)s: %(reason)s.": "Zeile %(row)s, %(cell)s: %(reason)s.",
    "longer than %(most)s characters": "länger als %(most)s Zeichen",
    "Price list": "Preisliste",
    "changed|price": "Preis",
    "column|Leave out": "Weglassen",
    "row %(row)s from %(old)s to %(new)s": "Zeile %(row)s von %(old)s auf %(new)s",
    "The workbook is damaged, or is none.": "Die Mappe ist beschädigt.",
    "The server answered %(status)s.": "Der Server antwortete %(status)s.",
    "it is not a JPEG, PNG, WebP, AVIF or GIF picture": "es ist kein Bild",
    "It is not a full web address.": "Keine ganze Adresse.",
    "A feed of %(shop)s keeps failing": "Ein Feed von %(shop)s scheitert",
    "Was-price": "Alter Preis",
    "The %(dimension)s differs": "Die %(dimension)s weicht ab",
    "listings differ in|colour": "Farbe",
    "%(reason)s, among the listings that would meet": "%(reason)s, unter den übrigen",
    "Only one says “%(word)s”": "Nur eines sagt „%(word)s“",
    "The barcodes differ": "Andere Barcodes",
    "The operator has parted the listings.": "Sie wurden getrennt.",
}


@pytest.fixture(autouse=True)
def german(settings, tmp_path):
    catalog = Catalog("de", fuzzy=False)
    for key, text in GERMAN.items():
        context, _, message = key.rpartition("|")
        catalog.add(message, text, context=context or None)
    folder = tmp_path / "locale/de/LC_MESSAGES"
    folder.mkdir(parents=True)
    with (folder / "django.mo").open("wb") as file:
        write_mo(file, catalog)
    settings.LOCALE_PATHS = [tmp_path / "locale"]
    settings.LANGUAGES = [("en", "English"), ("de", "Deutsch")]
    yield
    translation.deactivate()  # a request leaves its language on


@pytest.fixture
def seller(operator, sign_in, client):
    operator.catalog("a", "sku,title,price\n1,Mug,500\n")
    sign_in(owns="a")
    client.cookies["django_language"] = "de"
    return Seller(client)


def work(language="en"):
    """As a worker, which knows nothing of the request."""
    with translation.override(language):
        while job := Job.objects.filter(status="queued").order_by("id").first():
            perform(job.id)


def test_an_upload_reports_in_the_language_of_its_sender(seller, client):
    seller.send(f"sku,title,price\n1,Mug,600\n2,Jug,1 2x3\n3,{'Long' * 300},4\n")
    work()
    page = seller.page(worked=False).text
    for said in ("Preisliste", "Keine Zahl", "als 1.000 Zeichen", "Preis 500,00", "Weglassen"):
        assert said in page
    rejected = client.get(f"/seller/a/uploads/{Upload.objects.get().id}/rejected.csv")
    lines = b"".join(rejected.streaming_content).decode("utf-8-sig").splitlines()
    assert lines[0] == "Problem,sku,title,price"
    assert "Zeile 3, price '1 2x3': keine Zahl." in lines[1]


def test_a_warning_can_be_confirmed_in_another_language(seller, client):
    assert "Zeile 2 von 500,00" in seller.preview("sku,price\n1,5\n").text
    client.cookies["django_language"] = "en"
    seller.press("confirm", despite_warnings="on")
    assert Offer.objects.get().price == 500


def test_a_preview_from_before_translations_can_be_confirmed(seller, client):
    client.cookies["django_language"] = "en"
    seller.preview("sku,price\n1,5\n")
    Job.objects.update(arguments={"confirmed": []})
    client.cookies["django_language"] = "de"
    seller.press("confirm", despite_warnings="on")
    assert Offer.objects.get().price == 500


def test_the_workbook_readers_refusal_is_translated(seller, client):
    file = io.BytesIO(b"\xd0\xcf\x11\xe0 and no more")
    file.name = "list.xls"
    client.post("/seller/a/uploads/", {"file": file})
    assert "Die Mappe ist beschädigt." in seller.page().text


def test_form_labels_and_errors_are_translated(seller, client):
    page = client.get(f"/seller/a/products/{Listing.objects.get().id}/")
    assert "Alter Preis" in page.text
    assert "Keine Zahl." in PageForm(page, "offer-sku").send({"offer-price": "1 2x3"}).text


def test_picture_problems_are_stored_once_and_shown_in_each_language(seller, client, web_server):
    images = [web_server.url("/gone.jpg"), web_server.serve("/text.jpg", "words"), "mug.jpg"]
    seller.upload(f"sku,image\n1,{'|'.join(images)}\n")
    work("de")
    stored = list(PictureFailure.objects.order_by("id").values_list("problem", flat=True))
    assert stored == [
        "The server answered 404 (Not Found).",
        "It is not a JPEG, PNG, WebP, AVIF or GIF picture.",
        "It is not a full web address.",
    ]
    page = client.get("/seller/a/pictures/").text
    for said in ("Der Server antwortete 404", "Es ist kein Bild.", "Keine ganze Adresse."):
        assert said in page
    assert "Es ist kein Bild." in client.get(f"/seller/a/products/{Listing.objects.get().id}/").text
    client.cookies["django_language"] = "en"
    page = client.get("/seller/a/pictures/").text
    assert all(problem in page for problem in stored)


@pytest.mark.parametrize(
    ("store", "other", "subject", "error"),
    [
        ("en", "de", "keeps failing", "The server answered 500"),
        ("de", "en", "scheitert", "Der Server antwortete 500"),
    ],
)
def test_mail_of_a_feed_is_in_the_stores_language_whoever_ran_it(
    seller,
    web_server,
    settings,
    mailoutbox,
    django_capture_on_commit_callbacks,
    monkeypatch,
    store,
    other,
    subject,
    error,
):
    settings.LANGUAGE_CODE = store
    monkeypatch.setattr("marketplace.celery.app.send_task", lambda *args, **options: None)
    address = web_server.serve("/feed", status=500)
    Feed.objects.create(
        shop=Offer.objects.get().shop, address=address, is_confirmed=True, failures=2
    )
    with translation.override(other), django_capture_on_commit_callbacks(execute=True):
        run_due_feeds()
        work(other)
    (mail,) = mailoutbox
    assert subject in mail.subject
    assert error in mail.body


def test_the_command_line_stays_english(operator, settings):
    settings.LANGUAGE_CODE = "de"
    with translation.override("de"):
        report = operator.catalog("a", "sku,title,price\n1,Mug,5\n2,Jug,1 2x3\n")
    assert report["problems"][0]["reason"] == "not a number"


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ("The barcodes differ", "Andere Barcodes"),
        ("The colour differs", "Die Farbe weicht ab"),
        (
            "Only one says “100%”, among the listings that would meet",
            "Nur eines sagt „100%“, unter den übrigen",
        ),
        ("The flux differs", "The flux differs"),
        ("", ""),
    ],
)
def test_a_stored_doubt_is_translated_when_shown(stored, shown):
    assert Match(doubt=stored).doubt_text == stored
    with translation.override("de"):
        assert Match(doubt=stored).doubt_text == shown


def test_all_that_listings_can_differ_in_has_a_translatable_name():
    named = {*vocabulary.DIMENSIONS.values(), *(each for each, _ in vocabulary.MEANINGS.values())}
    kinds = {kind for kind, _ in vocabulary.UNITS.values()} - {"contents", "storage"}
    assert named | kinds <= DIMENSIONS.keys()


def test_the_outcome_of_a_report_is_translated_when_shown(seller, client):
    listing = Listing.objects.get()
    outcome = "The operator has parted the listings."
    MatchReport.objects.create(listing=listing, note="?", time="2026-01-01T00:00Z", outcome=outcome)
    assert (
        "Sie wurden getrennt." in client.get(f"/seller/a/products/{listing.id}/wrong-match/").text
    )
