import pytest
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.utils import timezone

from accounts.models import User

ENDINGS = {
    "signed out elsewhere": lambda: Session.objects.all().delete(),
    "expired": lambda: Session.objects.update(expire_date=timezone.now()),
    "password changed": lambda: User.objects.update(password="another"),
    "deactivated": lambda: User.objects.update(is_active=False),
    "deleted": lambda: User.objects.all().delete(),
}


def is_signed_in(client):
    page = client.get("/")
    assert page.status_code == 200
    return "Sign out" in page.text


@pytest.mark.parametrize("ending", ENDINGS)
def test_the_end_of_a_session_counts_on_the_next_page(sign_in, client, ending):
    sign_in()
    assert is_signed_in(client)
    ENDINGS[ending]()
    assert not is_signed_in(client)


def test_a_session_of_an_earlier_release_goes_on(sign_in, client):
    sign_in()
    stored = SessionStore(client.session.session_key)
    stored["_auth_user_backend"] = "allauth.account.auth_backends.AuthenticationBackend"
    stored.save()
    assert is_signed_in(client)


@pytest.mark.parametrize("key", ["a" * 32, "short", r'"abcdefgh\000"', "9" * 5000])
def test_a_made_up_key_is_a_guest(sign_in, client, key):
    sign_in()
    client.cookies.clear()
    page = client.get("/", headers={"cookie": f"sessionid={key}"})
    assert "Sign in" in page.text
