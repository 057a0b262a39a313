"""What is known of category names before any shop has written one. English only."""

from typing import NamedTuple


class Department(NamedTuple):
    name: str
    # Categories that can stand above its kinds without changing what they are.
    within: str
    # Names that mean one kind of product. Not "Tablets", "Pumps" or "Lights", which mean several.
    kinds: str


DEPARTMENTS = (
    Department(
        "Computers",
        "Electronics, Technology, Tech, Office, Hardware, Peripherals, Components, Networking",
        "Laptops, Desktops, Monitors, Printers, Routers, Webcams, Hard Drives, SSDs, Motherboards, "
        "Graphics Cards, USB Flash Drives, Mice",
    ),
    Department(
        "Electronics",
        "Technology, Tech, Audio, Video, Photo, Phones, Wearables, Communications",
        "Smartphones, Headphones, Speakers, Smartwatches, Cameras, Televisions, Projectors, "
        "Game Consoles, Drones, E-Readers",
    ),
    Department(
        "Home",
        "Furniture, Decor, Home Decor, Lighting, Bedding, Living Room, Bedroom",
        "Lamps, Armchairs, Sofas, Cushions, Clocks, Vases, Rugs, Curtains, Candles, Mattresses",
    ),
    Department(
        "Kitchen",
        "Home, Appliances, Kitchen Appliances, Small Appliances, Cookware, Tableware, Drinkware",
        "Kettles, Coffee Makers, Blenders, Toasters, Microwaves, Pots & Pans, Mugs, Cutlery",
    ),
    Department(
        "Clothing",
        "Tops, Clothing Tops, Bottoms, Pants, Outerwear, Clothing Accessories",
        "T-Shirts, Shirts, Hoodies, Sweaters, Jeans, Pants, Shorts, Dresses, Skirts, Jackets, "
        "Socks, Hats, Swimwear, Underwear",
    ),
    Department("Shoes", "Clothing", "Sneakers, Sandals, Slippers"),
    Department("Jewelry", "Clothing", "Necklaces, Bracelets, Earrings"),
    Department(
        "Beauty",
        "Health, Personal Care",
        "Makeup, Skin Care, Hair Care, Fragrances",
    ),
    Department(
        "Sports & Outdoors",
        "Sports, Outdoors, Outdoor Recreation, Camping, Cycling, Fitness",
        "Bikes, Tents, Sleeping Bags, Yoga Mats, Skateboards",
    ),
    Department("Toys", "Games", "Board Games, Puzzles, Dolls, Action Figures"),
    Department("Books", "Media", "E-Books"),
)

# Each line holds names for one thing.
SYNONYMS = (
    "Computers, Computing, Computers & Tablets, Computers & Accessories, Computers & Laptops",
    "Electronics, Consumer Electronics",
    "Home, Home & Garden, Home & Living, Home & Kitchen",
    "Kitchen, Kitchen & Dining",
    "Clothing, Clothes, Apparel, Fashion, Apparel & Accessories, Clothing & Accessories",
    "Shoes, Footwear",
    "Jewelry, Jewellery",
    "Sports & Outdoors, Sporting Goods",
    "Toys, Toys & Games",
    "Pets, Pet Supplies, Animals & Pet Supplies",
    "Grocery, Groceries, Food & Beverages",
    "Men, Mens, Gents",
    "Women, Womens, Ladies",
    "Kids, Children, Childrens",
    "Laptops, Laptop Computers, Notebook Computers",
    "Desktops, Desktop Computers, Desktop PCs",
    "Mice, Mouse, Computer Mice",
    "Smartphones, Mobile Phones, Cell Phones",
    "Televisions, TVs",
    "Sofas, Couches",
    "Coffee Makers, Coffee Machines",
    "T-Shirts, Tees",
    "Pants, Trousers",
    "Fragrances, Perfumes",
    "Bikes, Bicycles",
)

# What platforms put above every category, or in place of one.
ROOTS = (
    "Default Category, Default, Root, Root Catalog, Root Category, Catalog, Catalogue, Categories, "
    "All Categories, Products, All Products, Shop, Shop All, Store, Homepage, Home Page, "
    "Accueil, Startseite, Inicio, Главная, Каталог"
)
NO_CATEGORY = (
    "Uncategorized, Uncategorised, No Category, None, Unknown, Unsorted, N/A, Null, "
    "Non classé, Unkategorisiert, Sin categoría, Без категории, Без рубрики"
)
# "Home" above one of these, or above a department, is the start of a breadcrumb trail.
NOT_HOME_GOODS = (
    "Men, Women, Fashion, Health, Sports, Automotive, Grocery, Pets, Phones, Music, Video Games"
)
# Words that make the same name mean other goods: men's shoes, laptop bags, toy cars.
QUALIFIERS = (
    "men women kids boy girl baby toddler junior teen maternity unisex dog cat pet toy doll "
    "accessory part spare used refurbished"
)
ACRONYMS = "TV PC USB DVD CD LED LCD SSD HDD GPS DIY RAM CPU HDMI BBQ MP3 RC VR AC DC 3D"
