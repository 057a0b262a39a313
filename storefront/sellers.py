"""Every shop that has something for sale, for those who need only names and addresses."""

from core.refreshing import Refreshing
from search.shelf import Seller
from storefront.front.directory import selling_shops

sellers = Refreshing(lambda: [Seller(*row) for row in selling_shops().values_list(*Seller._fields)])
