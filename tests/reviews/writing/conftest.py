import pytest

from tests.reviewers import stock_shops


@pytest.fixture
def kettle(operator):
    return stock_shops(operator)


@pytest.fixture
def admin_client(kettle, client, sign_in):
    sign_in(admin=True)
    return client
