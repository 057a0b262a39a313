"""Every shop that has something for sale, for those who need only names and addresses."""

from typing import NamedTuple

from core.refreshing import Refreshing
from storefront.front.directory import selling_shops


class Seller(NamedTuple):
    id: int
    slug: str
    name: str


sellers = Refreshing(lambda: [Seller(*row) for row in selling_shops().values_list(*Seller._fields)])
