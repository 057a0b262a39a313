from catalog.models.categories import Category as Category
from catalog.models.listings import Listing as Listing
from catalog.models.matching import Identifier as Identifier
from catalog.models.offers import Offer as Offer
from catalog.models.offers import PriceChange as PriceChange
from catalog.models.products import CatalogChange as CatalogChange
from catalog.models.products import Product as Product
from catalog.models.uploads import Upload as Upload
