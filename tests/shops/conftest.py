import pytest
from django.db import connection

from shops.models import Shop

PASSWORD = "correct horse"


@pytest.fixture
def shop(operator):
    operator.catalog("a", "sku,title,price\n1,Mug,5\n")
    return Shop.objects.get()


@pytest.fixture
def join(shop, sign_in, client):
    """Signs in as a new member of the shop, who has a password."""

    def join(role="owner"):
        user = sign_in()
        user.set_password(PASSWORD)
        user.save()
        client.force_login(user)
        return shop.memberships.create(user=user, role=role)

    return join


@pytest.fixture
def give_password(client):
    """Answers a redirect to the password prompt."""

    def give_password(response, password=PASSWORD):
        assert response.url.startswith("/accounts/reauthenticate/")
        return client.post(response.url, {"password": password}, follow=True)

    return give_password


@pytest.fixture
def sent_mail(mailoutbox):
    """The mail that a commit would send now, since the last call."""

    def sent_mail():
        mailoutbox.clear()
        while connection.run_on_commit:
            callback = connection.run_on_commit.pop(0)[1]
            if getattr(callback, "func", callback).__module__ == "shops.mail":
                callback()
        return list(mailoutbox)

    return sent_mail
