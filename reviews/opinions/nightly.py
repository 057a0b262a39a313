from reviews.opinions.implicit import count_implicit_opinions
from reviews.opinions.shops import update_shop_leans


def update_opinions() -> None:
    count_implicit_opinions()
    update_shop_leans()
