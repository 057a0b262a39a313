import pytest
from django.utils import timezone
from rest_framework.decorators import api_view, authentication_classes, permission_classes
from rest_framework.response import Response

from shops.tokens import HasShopToken, ShopTokenAuthentication, create_token

TEAM = "/seller/a/settings/team/"
TOKENS = "/seller/a/settings/tokens/"


@pytest.fixture
def invite(client):
    def invite(email="new@example.com"):
        return client.post(TEAM, {"email": email, "role": "staff"}).context["link"]

    return invite


@pytest.fixture
def call_api(rf):
    @api_view()
    @authentication_classes([ShopTokenAuthentication])
    @permission_classes([HasShopToken])
    def endpoint(request):
        return Response(request.auth.shop.slug)

    return lambda secret: endpoint(rf.get("/", headers={"Authorization": f"Bearer {secret}"}))


def test_an_invitation_works_once_and_only_by_its_link(join, invite, client, sign_in, sent_mail):
    owner = join().user
    squatter = sign_in()
    client.force_login(owner)
    link = invite(squatter.email)
    assert link in sent_mail()[0].body
    assert link not in client.get(TEAM).text
    assert "already on the team" in client.post(link).content.decode()
    assert not squatter.memberships.exists()

    client.logout()
    assert client.get(link).url.startswith("/accounts/login/")
    newcomer = sign_in()
    assert "Join A" in client.get(link).text
    assert not newcomer.memberships.exists()
    client.post(link)
    assert newcomer.memberships.get().role == "staff"
    assert [each.to for each in sent_mail()] == [[owner.email]]
    client.force_login(squatter)
    assert client.post(link).status_code == 410


def test_an_invitation_ends_when_replaced_withdrawn_expired_or_its_sender_goes(
    shop, join, invite, client, sign_in
):
    leaver = join()
    links = [invite("orphan@example.com")]
    join()
    client.post(f"{TEAM}{leaver.id}/remove/")
    links += [invite(), invite(), invite("late@example.com")]
    client.post(f"{TEAM}invitations/{shop.invitations.get(email='new@example.com').id}/withdraw/")
    shop.invitations.filter(email="late@example.com").update(expires=timezone.now())
    stranger = sign_in()
    assert [client.post(link).status_code for link in links] == [410] * 4
    assert not stranger.memberships.exists()


def test_a_shop_that_is_not_approved_mails_no_stranger(shop, join, invite, sent_mail):
    shop.status = "pending"
    shop.save()
    join()
    assert "/invitations/" in invite()
    assert sent_mail() == []


def test_making_an_owner_takes_the_password(shop, join, client, give_password):
    staff, _ = join("staff"), join()
    asked = client.post(TEAM, {"email": "new@example.com", "role": "owner"})
    assert (asked.status_code, shop.invitations.count()) == (302, 0)
    asked = client.post(f"{TEAM}{staff.id}/role/", {"role": "owner"})
    assert shop.memberships.filter(role="owner").count() == 1
    give_password(asked)
    assert shop.memberships.filter(role="owner").count() == 2


def test_the_last_owner_can_neither_leave_nor_step_down(shop, join, client, sent_mail):
    staff, owner = join("staff"), join()
    for action in ("role", "remove"):
        page = client.post(f"{TEAM}{owner.id}/{action}/", {"role": "staff"}, follow=True)
        assert "A shop needs an owner" in page.text
    assert sent_mail() == []
    client.force_login(staff.user)
    assert client.post(f"{TEAM}{owner.id}/remove/").status_code == 403
    assert client.post(f"{TEAM}{staff.id}/remove/").url == "/seller/"
    assert list(shop.memberships.values_list("id", "role")) == [(owner.id, "owner")]


def test_a_token_is_shown_once_and_works_until_it_is_revoked(shop, join, client, call_api):
    join()
    secret = client.post(TOKENS, {"name": "Till"}).context["secret"]
    assert secret not in client.get(TOKENS).text + str(shop.tokens.values().get())
    assert "a token of this name" in client.post(TOKENS, {"name": "Till"}).text
    assert "Never used" in client.get(TOKENS).text
    assert call_api(secret).data == "a"
    assert "Last used" in client.get(TOKENS).text
    assert [call_api(each).status_code for each in ("", secret[:-1], "é")] == [401] * 3
    client.post(f"{TOKENS}{shop.tokens.get().id}/revoke/")
    assert call_api(secret).status_code == 401


@pytest.mark.parametrize("action", ["role", "remove"])
def test_a_token_dies_with_its_makers_ownership(shop, join, client, call_api, action):
    maker, other = join(), join()
    secrets = [create_token(shop, each.user, "Till") for each in (maker, other)]
    client.post(f"{TEAM}{maker.id}/{action}/", {"role": "staff"})
    shop.memberships.update_or_create(user=maker.user, defaults={"role": "owner"})
    assert [call_api(each).status_code for each in secrets] == [401, 200]
