import io
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from PIL import Image

from runs.jobs import perform
from runs.models import Job
from runs.schedule import tick
from shops.invitations import invite
from shops.models import PayoutAccount
from shops.tokens import create_token

SETTINGS = "/seller/a/settings/"
IBAN = "DE89 3704 0044 0532 0130 00"


def test_each_visitor_reaches_only_their_part(shop, join, operator, client, sign_in):
    owner = join()
    create_token(shop, owner.user, "Till")
    invite(shop, owner.user, "new@example.com", "staff", site="")
    rule = shop.delivery_rules.create(name="Post", min_days=1, max_days=2)
    by_id = [
        f"delivery/{rule.id}/",
        f"team/{owner.id}/role/",
        f"team/{owner.id}/remove/",
        f"team/invitations/{shop.invitations.get().id}/withdraw/",
        f"tokens/{shop.tokens.get().id}/revoke/",
    ]
    owners = ["profile/", "profile/logo/", "delivery/", "delivery/new/", "tokens/", *by_id]
    owners += ["payout/", "payout/change/"]
    members = ["", "team/", "holiday/"]

    def answers(paths, methods=("GET", "POST"), under=SETTINGS):
        return {client.generic(how, under + path).status_code for path in paths for how in methods}

    join("staff")
    assert (answers(owners), answers(members, ["GET"])) == ({403}, {200})
    assert answers(["team/"], ["POST"]) == {403}
    assert "new@example.com" not in client.get(f"{SETTINGS}team/").text
    assert "Payout" not in client.get(SETTINGS).text
    sign_in(admin=True)
    assert answers(owners + members) == {403}
    operator.catalog("rival", "sku,title,price\n1,Pan,5\n")
    sign_in(owns="rival")
    assert answers(owners + members) == answers(by_id, ["POST"], "/seller/rival/settings/") == {404}
    client.logout()
    assert answers(owners + members) == {302}


def test_the_profile_is_shown_to_shoppers_and_a_new_name_reaches_the_cards(join, client):
    join()
    profile = {
        "name": "Mug House",
        "email": "hi@mugs.example",
        "phone": "+44 20 7946 0000",
        "legal_name": "Mugs <Ltd>",
        "address": "1 Clay Lane",
        "tax_number": "GB123",
        "return_days": "30",
        "return_policy": "Unchipped only.",
    }
    client.post(f"{SETTINGS}profile/", profile)
    page = client.get("/shops/a/").text
    assert [each for each in profile.values() if each not in page] == ["Mugs <Ltd>"]
    assert client.get("/api/v1/search/?q=mug").json()["results"][0]["shop_name"] == "Mug House"
    assert "exists already" in client.post("/seller/", {"name": "mug house"}).text


def test_a_shop_cannot_take_anothers_name(join, operator, client):
    operator.catalog("tea-co", "sku,title,price\n1,Tea,5\n")
    join()
    assert "exists already" in client.post(f"{SETTINGS}profile/", {"name": "TEA  co!"}).text


def test_a_logo_is_checked_shown_and_removed(shop, join, client):
    def upload(content):
        logo = {"logo": SimpleUploadedFile("logo.png", content)}
        return client.post(f"{SETTINGS}profile/logo/", logo, follow=True).text

    join()
    file = io.BytesIO()
    Image.new("RGB", (50, 50)).save(file, "PNG")
    upload(file.getvalue())
    assert "it is not a JPEG" in upload(b"<svg/>")
    assert "/pictures/" in client.get("/shops/a/").text
    client.post(f"{SETTINGS}profile/logo/", {"remove": ""})
    assert "/pictures/" not in client.get("/shops/a/").text


def test_a_holiday_begins_and_ends_by_itself(join, client, search, monkeypatch):
    start, today = timezone.now(), timezone.localdate()

    def on_day(day):
        monkeypatch.setattr(timezone, "now", lambda: start + timedelta(days=day))
        tick()
        return search("mug"), "Gone fishing" in client.get("/shops/a/").text

    monkeypatch.setattr("runs.jobs._send", lambda job: None)
    join("staff")
    days = {"first_day": today + timedelta(1), "last_day": today + timedelta(2)}
    client.post(f"{SETTINGS}holiday/", {**days, "message": "Gone fishing"})
    assert list(map(on_day, range(4))) == [
        (["Mug"], True),
        ([], True),
        ([], True),
        (["Mug"], False),
    ]


@pytest.mark.parametrize("most_at_once", [0, 10])
def test_a_holiday_can_start_and_end_now(join, client, search, monkeypatch, most_at_once):
    def after(fields):
        client.post(f"{SETTINGS}holiday/", fields)
        for job in Job.objects.filter(kind="follow shop"):
            perform(job.id)
        return search("mug")

    monkeypatch.setattr("catalog.shop_changes.MOST_OFFERS_AT_ONCE", most_at_once)
    join()
    assert after({"first_day": "2020-01-01", "last_day": "2020-01-02"}) == ["Mug"]
    assert after({"first_day": "2020-01-01"}) == []
    assert after({"end": ""}) == ["Mug"]


def test_payout_details_take_the_password_and_every_owner_hears(
    join, client, give_password, sent_mail
):
    partner, _, owner = join(), join("staff"), join()
    change, details = f"{SETTINGS}payout/change/", {"holder": "Ann", "number": IBAN.lower()}
    give_password(client.post(change, details), "wrong")
    assert not PayoutAccount.objects.exists()
    page = give_password(client.post(change, details)).text
    assert ("•••• 3000" in page, "0532" in page) == (True, False)
    assert IBAN in client.get(change).text
    mail = sent_mail()
    assert {each.to[0] for each in mail} == {partner.user.email, owner.user.email}
    assert "0532" not in mail[0].body
    client.force_login(partner.user)
    assert IBAN in give_password(client.get(change)).text


@pytest.mark.parametrize(
    ("number", "bank", "said"),
    [
        (IBAN.replace("89", "88"), "Bank", "IBAN is not valid"),
        (IBAN[:-1], "Bank", "IBAN is not valid"),
        ("12345678", "", "name the bank"),
        ("12345678", "Routing 0210", "details are saved"),
        ("IBAN: GB82 WEST 1234 5698 7654 32", "", "details are saved"),
    ],
)
def test_an_account_number_is_checked(join, client, give_password, number, bank, said):
    join()
    details = {"holder": "Ann", "number": number, "bank": bank}
    assert said in give_password(client.post(f"{SETTINGS}payout/change/", details)).text
    assert PayoutAccount.objects.exists() == ("saved" in said)
