"""Each format's rules, on small invented files. Only their headings are the platforms' own."""

import csv
import io
from datetime import timedelta

import pytest
from django.core.management.base import CommandError
from django.utils import timezone

from catalog.models import Offer
from core.models import Store
from core.store import current_store


def day(offset):
    return (timezone.localdate() + timedelta(days=offset)).isoformat()


def table(header, *rows):
    """A file with a long header, whose rows give their cells by position."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [header, *([r.get(at, "") for at in range(len(header))] for r in rows)]
    )
    return text.getvalue()


class Seller:
    def __init__(self, operator):
        self.operator = operator

    def upload(self, content, *, read_as=None, rejected=0):
        report = self.operator.catalog("a", content)
        assert report["rejected"] == rejected, report["problems"]
        assert report["format"] == (read_as or report["format"])
        return report

    def offers(self, *columns):
        """The export's rows, each as its cells in these columns."""
        rows = self.operator.export("catalog", "--shop", "a")
        return ["|".join(row.get(name, "") for name in columns) for row in rows]

    def attributes(self):
        return Offer.objects.earliest("id").listing.attributes

    def sells_in(self, currency):
        Store.objects.update_or_create(id=1, defaults={"currency": currency})
        current_store.forget()


@pytest.fixture
def seller(operator):
    return Seller(operator)


SHOPIFY = """\
Handle,Title,Vendor,Product Category,Type,Published,Option1 Name,Option1 Value,Variant SKU,\
Variant Inventory Tracker,Variant Inventory Qty,Variant Inventory Policy,Variant Price,\
Variant Compare At Price,Image Src,Fabric (product.metafields.shopify.fabric),\
Maker (product.metafields.custom.maker),Price / International,Status
apron,Apron,Hearth,Uncategorized,Linen,true,Size,S,A-S,shopify,4,deny,20.00,25.00,a.jpg,flax,Acme,31.00,active
apron,,,,,,,M,A-M,shopify,0,continue,22.00,20.00,,,,33.00,
apron,,,,,,,,,,,,,,b.jpg,,,,
whisk,Whisk,Hearth,Home > Kitchen,,true,Title,Default Title,W,,0,deny,6.00,,,,,,active
ladle,Ladle,Hearth,,,true,Size,S,L-S,shopify,1,deny,8.00,,,,,,draft
ladle,,,,,,,M,L-M,shopify,1,deny,9.00,,,,,,
sieve,Sieve,Hearth,,,false,Title,Default Title,S,shopify,1,deny,5.00,,,,,,active
"""
INVENTORY = "Handle,Title,Option1 Name,Option1 Value,SKU,HS Code,COO"


def test_shopify_groups_rows_by_handle(seller):
    report = seller.upload(SHOPIFY, read_as="shopify")
    assert [report[name] for name in ("products", "offers", "listed_offers")] == [4, 6, 3]
    columns = ("sku", "option: Size", "price", "list_price", "stock", "availability", "status")
    assert seller.offers(*columns) == [
        "A-S|S|20.00|25.00|4|available|published",
        "A-M|M|22.00||0|backorder|published",
        "W||6.00|||available|published",
        "L-S|S|8.00||1|available|draft",
        "L-M|M|9.00||1|available|draft",
        "S||5.00||1|available|hidden",
    ]
    assert seller.offers("brand", "category", "image")[0] == "Hearth|Linen|a.jpg | b.jpg"
    assert seller.attributes() == {"Fabric": "flax"}


def test_shopify_rows_may_all_repeat_the_title(seller):
    seller.upload(
        "URL handle,Title,Option1 name,Option1 value,Price,Product image URL\n"
        "apron,Apron,Size,S,20,a.jpg\napron,Apron,Size,M,22,\napron,Apron,,,,b.jpg\n"
    )
    assert seller.offers("option: Size", "image") == ["S|a.jpg | b.jpg", "M|a.jpg | b.jpg"]


def test_a_bad_price_costs_only_its_variant(seller):
    report = seller.upload(SHOPIFY.replace("deny,20.00", "deny,twenty"), rejected=1)
    assert report["problems"][0]["row"] == 2
    assert seller.offers("sku", "title", "option: Size")[0] == "A-M|Apron|M"


def test_a_bad_product_row_costs_its_variants_too(seller):
    seller.upload(SHOPIFY.replace("draft", "someday"), rejected=2)
    assert seller.offers("sku") == ["A-S", "A-M", "W", "S"]


@pytest.mark.parametrize(
    ("update", "expected"),
    [
        ("Handle,Option1 Value,Variant Price\napron,M,24\n", "A-M|24.00|0"),
        ("Variant SKU,Variant Price\nA-M,24\n", "A-M|24.00|0"),
        (
            f"{INVENTORY},Location,Unavailable (not editable),Committed (not editable),"
            "Available (not editable),On hand (current),On hand (new)\n"
            "apron,Apron,Size,M,A-M,,,Shop,1,2,4,7,\n"
            "apron,Apron,Size,M,A-M,,,Van,not stocked,not stocked,not stocked,not stocked,\n"
            "apron,Apron,Size,M,A-M,,,Shed,0,0,1,1,10\n",
            "A-M|22.00|14",
        ),
        (
            f"{INVENTORY},Shop,Van,Shed\napron,Apron,Size,M,A-M,,,4,not stocked,3\n",
            "A-M|22.00|7",
        ),
    ],
    ids=["by option", "by SKU", "inventory by row", "inventory by column"],
)
def test_a_shopify_update_changes_only_its_variant(seller, update, expected):
    seller.upload(SHOPIFY)
    report = seller.upload(update)
    assert (report["added"], report["changed"]) == (0, 1)
    assert seller.offers("sku", "price", "stock")[:2] == ["A-S|20.00|4", expected]


WOOCOMMERCE = f"""\
ID,Type,SKU,Name,Published,Visibility in catalog,Description,Date sale price starts,\
Date sale price ends,In stock?,Stock,Backorders allowed?,Sale price,Regular price,Categories,\
Parent,Attribute 1 name,Attribute 1 value(s),Attribute 1 visible,Attribute 2 name,\
Attribute 2 value(s),Attribute 2 visible
11,variation,C-R,Cap - Red,1,visible,,,,1,parent,0,8,10,,id:10,Colour,Red,,Size,,
10,variable,C,Cap,1,visible,[vc_row]Soft.\\nWarm.[/vc_row],,,1,9,0,,,"Uncategorized, Hats",,\
Colour,"Red, Blue",1,Brand,Peak,1
12,variation,C-B,Cap - Blue,1,visible,,,,backorder,0,notify,,11,,C,Colour,Blue,,Size,,
20,"simple, virtual",M,Map,1,visible,,{day(-3)},{day(3)},0,,0,4,5,,,Shelf,B7,0,Scale,1:50,1
21,simple,P,Pin,'-1,visible,,{day(3)},,1,2,0,1,3,,,,,,,,
22,simple,T,Tag,1,hidden,,,{day(-3)},1,'-2,0,1,2,,,,,,,,
30,grouped,G,Set,1,visible,,,,1,,0,,,,,,,,,,
31,external,X,Book,1,visible,,,,1,,0,,9,,,,,,,,
"""


def test_woocommerce_finds_parents_anywhere_by_id_or_sku(seller):
    report = seller.upload(WOOCOMMERCE, read_as="woocommerce")
    assert [report[name] for name in ("products", "offers", "listed_offers")] == [4, 5, 3]
    columns = ("sku", "title", "price", "list_price", "stock", "availability", "status")
    assert seller.offers(*columns) == [
        "C-R|Cap|8.00|10.00||available|published",
        "C-B|Cap|11.00||0|backorder|published",
        "M|Map|4.00|5.00||sold out|published",
        "P|Pin|3.00||2|available|draft",
        "T|Tag|2.00||-2|available|hidden",
    ]
    columns = ("option: Colour", "brand", "category", "description", "Scale", "Shelf")
    assert seller.offers(*columns)[1:3] == ["Blue|Peak|Hats|Soft.\nWarm.||", "||||1:50|"]
    plans = dict(Offer.objects.values_list("sku", "planned_prices"))
    assert [plans[sku][0][1:] for sku in "MP"] == [[500, None], [100, 300]]


def test_a_woocommerce_export_of_a_few_columns_updates_variations(seller):
    seller.upload(WOOCOMMERCE)
    report = seller.upload(
        "ID,Type,SKU,Name,Regular price\n10,variable,C,Cap,\n12,variation,C-B,Cap - Blue,12\n",
        read_as="woocommerce",
    )
    assert (report["added"], report["changed"]) == (0, 1)
    assert seller.offers("title", "price")[:2] == ["Cap|8.00", "Cap|12.00"]


@pytest.mark.parametrize("has_barcode", [True, False])
@pytest.mark.parametrize("has_low_stock", [True, False])
def test_a_full_woocommerce_export_is_read_in_any_language(seller, has_barcode, has_low_stock):
    names = [
        *("ID", "type", "sku", *["GTIN"] * has_barcode, "name", "published", "a", "visibility"),
        *("b", "c", "d", "e", "f", "g", "in", "stock", *["h"] * has_low_stock, "backorders", "i"),
        *("j (kg)", "k (cm)", "l (cm)", "m (cm)", "n", "o", "sale", "regular", "category"),
        *("p", "q", "r", "s", "t", "parent", "u", "v", "w", "x", "y", "z"),
        *("1 ID", "1 file", "1 URL", "1 name", "1 value", "1 shown", "1 global"),
    ]
    header = [each if each in ("ID", "GTIN") else f"ጽ {each}" for each in names]
    rows = [
        {"ID": 1, "type": "variable", "name": "Cap", "published": 1, "category": "Hats"},
        {"ID": 2, "type": "variation", "sku": "C-R", "parent": "id:1", "sale": 8, "regular": 10}
        | {"in": 1, "stock": 6, "backorders": 1, "1 name": "Colour", "1 value": "Red"},
        {"ID": 3, "type": "simple", "sku": "P", "name": "Pin", "published": -1, "regular": 3},
    ]
    cells = [{names.index(name): cell for name, cell in row.items()} for row in rows]
    seller.upload(table(header, *cells), read_as="woocommerce")
    columns = ("sku", "title", "price", "list_price", "stock", "availability", "status")
    assert seller.offers(*columns, "category", "option: Colour") == [
        "C-R|Cap|8.00|10.00|6|backorder|published|Hats|Red",
        "P|Pin|3.00|||available|draft||",
    ]


@pytest.mark.parametrize(
    "header",
    [
        "Tipo,SKU,Nombre,¿Existencias?,Inventario,Precio normal,Superior,"
        "Nombre del atributo 1,Valor(es) del atributo 1",
        "Typ,Artikelnummer,Name,Vorrätig?,Lager,Regulärer Preis,Übergeordnetes Produkt,"
        "Attribut 1 Name,Attribut 1 Wert(e)",
        "Type,UGS,Nom,En stock ?,Stock,Tarif régulier,Parent,"
        "Nom de l’attribut 1,Valeur(s) de l’attribut 1",
        "Tipo,SKU,Nome,Em estoque?,Estoque,Preço,Ascendente,"
        "Nome do atributo 1,Valores do atributo 1",
        "Rodzaj,SKU,Nazwa,W magazynie?,Stan magazynowy,Cena,Nadrzędny,"
        "Nazwa atrybutu 1,Wartości atrybutu 1",
        "Tür,Stok kodu (SKU),İsim,Stokta?,Stok,Normal fiyat,Ebeveyn,"
        "Nitelik 1 ismi,Nitelik 1 değer(ler)i",
    ],
    ids=["es", "de", "fr", "pt", "pl", "tr"],
)
def test_a_partial_woocommerce_export_is_read_by_its_headings(seller, header):
    seller.upload(
        f'{header}\nvariable,C,Cap,1,,,,Size,S\nvariation,C-S,Cap - S,1,7,"9,50",C,Size,S\n',
        read_as="woocommerce",
    )
    assert seller.offers("sku", "title", "price", "stock", "option: Size") == ["C-S|Cap|9.50|7|S"]


MAGENTO = """\
sku,store_view_code,product_type,categories,name,product_online,visibility,price,special_price,\
special_price_from_date,special_price_to_date,created_at,additional_attributes,qty,allow_backorders,\
is_in_stock,manage_stock,use_config_manage_stock,configurable_variations
B-S,,simple,,Boot-S,1,Not Visible Individually,50.000000,40.000000,1/2/20,3/4/68,"2/3/20, 1:06 AM",\
size=S,3.0000,0,1,1,1,
B-M,,simple,,Boot-M,2,Not Visible Individually,52.000000,,,,,size=M,0.0000,1,1,1,1,
B,,configurable,"Default Category/Shoes/Boots,Default Category/Sale",Boot,1,"Catalog, Search",,,,,,\
"has_options=1,manufacturer=""Tread"",care=""Brush, then wax"",supplier_code=""Z9"\"",0,0,1,1,1,\
"sku=B-S,size=S|sku=B-M,size=M"
B,de,configurable,,Stiefel,,,,,,,,,,,,,,
L,de,simple,,Senkel,,,9,,,,,,,,,,,
L,,simple,,Lace,1,"Catalog, Search",2.000000,1.000000,,3/4/21,,,0.0000,0,0,0,0,
O,,simple,,Insole,1,Not Visible Individually,4.000000,,,,,,1.0000,0,1,1,1,
K,,bundle,,Kit,1,"Catalog, Search",60,,,,,,0,0,1,1,1,
""".replace("3/4/68", f"3/4/{(timezone.localdate().year + 2) % 100}")


def test_magento_puts_variants_under_a_later_parent_and_passes_over_translations(seller):
    seller.upload(MAGENTO, read_as="magento")
    columns = ("sku", "title", "option: Size", "price", "list_price", "stock", "status")
    assert seller.offers(*columns, "availability") == [
        "B-S|Boot|S|40.00|50.00|3|published|available",
        "B-M|Boot|M|52.00||0|hidden|backorder",
        "L|Lace||2.00|||published|available",
        "O|Insole||4.00||1|hidden|available",
    ]
    assert seller.offers("brand", "category")[0] == "Tread|Shoes > Boots"
    assert seller.attributes() == {"Care": "Brush, then wax"}
    assert Offer.objects.get(sku="B-S").reprice_at.month == 3


def test_magento_stock_sources_add_up_and_publish_nothing(seller):
    seller.upload(MAGENTO)
    seller.upload(
        "source_code,sku,status,quantity\n"
        "north,B-S,1,5\nnorth,B-M,1,2\nsouth,B-S,1,6\nwest,B-S,0,90\n",
        read_as="magento",
    )
    assert seller.offers("stock", "status")[:2] == ["11|published", "2|hidden"]


MAGENTO_1 = """\
sku,_store,_attribute_set,_type,_product_websites,name,price,status,visibility,qty,_media_image,\
_super_products_sku,_super_attribute_code,_super_attribute_option
B-S,,Default,simple,base,Boot-S,50,1,1,3,,,,
B-M,,Default,simple,base,Boot-M,52,1,1,4,,,,
B,,Default,configurable,base,Boot,50,1,4,0,a.jpg,B-S,size,S
,de,,,,Stiefel,45,,,,b.jpg,B-M,size,M
"""


def test_magento_1_continues_a_product_in_rows_without_a_sku(seller):
    seller.upload(MAGENTO_1, read_as="magento")
    assert seller.offers("title", "option: Size", "price", "image") == [
        "Boot|S|50.00|a.jpg | b.jpg",
        "Boot|M|52.00|a.jpg | b.jpg",
    ]


PRESTASHOP = f"""\
Product ID;Active (0/1);Name *;Categories (x,y,z...);Price tax excluded;Wholesale price;\
Discount amount;Discount percent;Discount from (yyyy-mm-dd);Discount to (yyyy-mm-dd);Reference #;\
Supplier;Quantity;Visibility;Unit price;Available for order (0 = No, 1 = Yes);\
Feature(Name:Value:Position);Out of stock action
1;1;Lamp;Home,Lights;40;22;;12.5;{day(-1)};{day(1)};L;Acme;3;both;99;1;Shade:Paper:0,Bulb:E27:1;2
2;0;Rug;2,7;80;;10;;2020-01-01;2020-02-01;R;;0;;;1;;1
3;1;Vase;Home;15;;5;;0000-00-00;0000-00-00;V;;8;none;;0;;0
"""


def test_prestashop_applies_discounts_within_their_dates(seller):
    seller.upload(PRESTASHOP, read_as="prestashop")
    columns = ("sku", "price", "list_price", "cost", "category", "availability", "status")
    assert seller.offers(*columns) == [
        "L|35.00|40.00|22.00|Lights|available|published",
        "R|80.00||||backorder|hidden",
        "V|10.00|15.00|||sold out|hidden",
    ]
    assert seller.attributes() == {"Shade": "Paper", "Bulb": "E27"}


@pytest.mark.parametrize(
    ("header", "more_cells", "status"),
    [
        (
            "Product ID;Image;Name;Reference;Category;Price (tax excl.);Price (tax incl.);"
            "Quantity;Status;Position",
            ";0;",  # these versions write 0 for whatever is in stock
            "",
        ),
        ("Product ID;Image;Nom;Référence;Catégorie;Montant HT;Montant TTC;Quantité", "", ""),
        (
            "Product ID;Imagen;Nombre;Referencia;Categoría;Precio (imp. excl.);"
            "Precio (imp. incl.);Cantidad;Estado;Posición",
            ";0;",
            "",
        ),
        ("ID;Image;Name;Reference;Category;Base price;Final price;Quantity;Status", ";0", "hidden"),
    ],
    ids=["8", "9 fr", "1.7 es", "1.6"],
)
def test_prestashops_back_office_list_gives_the_price_with_tax(seller, header, more_cells, status):
    seller.upload(
        f"{header}\n7;a.jpg;Lamp;L;Lights;10.000000;12.00;3{more_cells}\n", read_as="prestashop"
    )
    assert seller.offers("sku", "price", "stock", "status") == [f"L|12.00|3|{status}"]


def test_prestashops_status_counts_unless_it_only_repeats_what_is_sold_out(seller):
    header = "Product ID;Image;Name;Reference;Category;Price (tax excl.);Price (tax incl.);Quantity"
    rows = "7;;Lamp;L;;10;12;3;1;\n8;;Rug;R;;10;12;3;0;\n"
    seller.upload(f"{header};Status;Position\n{rows}", read_as="prestashop")
    assert seller.offers("sku", "status") == ["L|published", "R|hidden"]


def test_prestashops_combinations_are_refused_with_a_way_out(seller):
    with pytest.raises(CommandError, match="only price differences"):
        seller.upload(
            "Product ID*;Attribute (Name:Type:Position)*;Value (Value:Position)*;Reference;"
            "Impact on price;Quantity\n1;Size:select:0;S:0;L-S;5;2\n"
        )


GOOGLE = f"""<rss xmlns:g="http://base.google.com/ns/1.0"><channel><title>Shop</title>
<item><g:id>S-8</g:id><title>Sock - 8</title><g:item_group_id>S</g:item_group_id><g:size>8</g:size>
  <g:price>9.00 USD</g:price><g:sale_price>7.00 USD</g:sale_price>
  <g:sale_price_effective_date>{day(-2)}T00:00Z/{day(2)}T00:00Z</g:sale_price_effective_date>
  <g:shipping><g:country>US</g:country><g:price>3.00 USD</g:price></g:shipping>
  <g:product_detail><g:section_name>Care</g:section_name><g:attribute_name>Wash</g:attribute_name>
    <g:attribute_value>Cold</g:attribute_value></g:product_detail>
  <g:availability>in_stock</g:availability><g:custom_label_0>high margin</g:custom_label_0>
  <g:cost_of_goods_sold>2.00 USD</g:cost_of_goods_sold></item>
<item><g:id>H</g:id><g:price>5.00 USD</g:price><g:sale_price>4.00 USD</g:sale_price>
  <g:structured_title><g:digital_source_type>default</g:digital_source_type>
    <g:content>Horn</g:content></g:structured_title>
  <g:sale_price_effective_date>{day(5)}/{day(9)}</g:sale_price_effective_date>
  <g:availability>preorder</g:availability><g:condition>used</g:condition></item>
<item><g:id>S-9</g:id><title>Sock - 9</title><g:item_group_id>S</g:item_group_id><g:size>9</g:size>
  <g:price>9.00 USD</g:price><g:availability>out of stock</g:availability></item>
</channel></rss>"""


def test_a_google_feed_groups_items_and_keeps_its_settings_private(seller):
    seller.upload(GOOGLE, read_as="google")
    columns = ("sku", "title", "option: Size", "price", "list_price", "cost", "availability")
    assert seller.offers(*columns) == [
        "S-8|Sock - 8|8|7.00|9.00|2.00|available",
        "S-9|Sock - 9|9|9.00|||sold out",
        "H|Horn||5.00|||backorder",
    ]
    assert seller.attributes() == {"Wash": "Cold"}


def test_a_feed_calls_off_a_sale_by_dropping_it(seller):
    seller.upload(GOOGLE)
    seller.upload("id\tprice\tlink\tavailability\nH\t5.00 USD\tx\tin stock\nS-8\t9.00 USD\tx\t\n")
    assert not Offer.objects.exclude(reprice_at=None, list_price=None).exists()


def test_a_supplemental_feed_publishes_no_labels(seller):
    seller.upload(GOOGLE)
    assert seller.upload("id,custom_label_1\nH,slow seller\n")["changed"] == 0


def test_a_facebook_feed(seller):
    seller.upload(
        "# Required | The id,# Required | The name\n"
        "id,title,availability,condition,price,quantity_to_sell_on_facebook,item_group_id,"
        "additional_variant_attribute,video[0].url,product_tags[0],status\n"
        'T-1,Tea,in stock,used_like_new,4.00 USD,12,T,"Scent:Smoke, Leaf:Whole",v.mp4,old,active\n'
        'T-2,Tea,discontinued,new,4.00 USD,,T,"Scent:Mint, Leaf:Cut",,,archived\n',
        read_as="google",
    )
    assert seller.offers("option: Scent", "option: Leaf", "stock", "condition", "status") == [
        "Smoke|Whole|12|used|published",
        "Mint|Cut||new|archived",
    ]
    assert seller.attributes() == {}


@pytest.mark.parametrize(
    ("currency", "headings", "cells", "expected"),
    [
        ("EUR", "EK netto;VK netto;VK brutto", "4,00;10,00;11,90", "11.90||4.00"),
        ("EUR", "Preis;Preis inkl. 19% MwSt. (€)", "10,00;11,90", "11.90||"),
        ("EUR", "Prix d’achat HT;Prix vente HT", "4;10", "10.00||4.00"),
        ("EUR", "Precio;PVP", "7;10", "10.00||"),
        ("PLN", "Cena netto", "10,00 zł", "10.00||"),
        ("PLN", "Cena netto;Cena brutto", "10;12,30", "12.30||"),
        ("PLN", "Cena netto;Cena brutto", "10;", "||"),
        ("RUB", "Цена, руб. с НДС;Опт", "1 200 руб.;900", "1200.00||"),
        ("BRL", "Custo (R$);Valor", "4;10", "10.00||4.00"),
        ("SEK", "Listpris;Årgång", "10;", "10.00||"),
        ("USD", "Cost;MSRP", "4;10", "10.00||4.00"),
        ("USD", "List price;Price", "12;10", "10.00|12.00|"),
        ("USD", "Regular price;Sale price;In stock", "12;10;yes", "10.00|12.00|"),
    ],
)
def test_a_price_list_sells_at_what_shoppers_pay(seller, currency, headings, cells, expected):
    seller.sells_in(currency)
    seller.upload(f"SKU;Name;{headings}\n1;Mug;{cells}\n", read_as="plain")
    assert seller.offers("price", "list_price", "cost") == [expected]
    assert seller.attributes() == {}


@pytest.mark.parametrize(
    "headings", ["List price;Net price", "RRP;Dealer price", "Цена, руб.;Вес", "Price (EUR);Size"]
)
def test_a_price_that_may_be_another_is_not_guessed(seller, headings):
    with pytest.raises(CommandError, match="may not hold selling prices"):
        seller.upload(f"SKU;Name;{headings}\n1;Mug;10;6\n")


@pytest.mark.parametrize("heading", ["År", "Star", "GIA"])
def test_a_heading_that_only_looks_like_a_price_is_an_attribute(seller, heading):
    seller.upload(f"SKU;Name;{heading}\n1;Mug;2019\n")
    assert (seller.offers("price"), seller.attributes()) == ([""], {heading: "2019"})


def test_attributes_are_public_unless_they_tell_of_costs_or_suppliers(seller):
    public = [
        *("Internal memory", "Almacenamiento", "Type de prise", "Enterprise features"),
        *("Distribution", "Costume size", "Custodia", "GPU vendor", "Page margins"),
    ]
    private = [
        "Internal notes",
        "Lieferantennummer",
        "Rabatt %",
        "EK 2",
        "Literpris",
        "Stock value",
    ]
    seller.upload([{"sku": 1, "title": "Mug", "price": 5} | dict.fromkeys(public + private, "x")])
    assert list(seller.attributes()) == public


@pytest.mark.parametrize(
    ("headings", "rows", "expected"),
    [
        ("Quantity", ["6", "0"], ["6|||", "0|||"]),
        ("Quantity", ["500 g", "1 L", "6"], ["|500 g||", "|1 L||", "|6||"]),
        ("Quantity,On hand", ["6,40"], ["40|6||"]),
        ("In stock", ["25", "1", "0"], ["25|||", "1|||", "0|||"]),
        ("In stock", ["1", "0"], ["||available|", "||sold out|"]),
        (
            "Stock",
            ["10+", "in stock", "Sold out until May"],
            ["10||available|", "||available|", "||sold out|"],
        ),
        ("Status", ["Out of stock", "Inactive"], ["||sold out|published", "||available|hidden"]),
        ("Archived", ["Y", "N"], ["|||hidden", "|||published"]),
    ],
)
def test_stock_and_status_are_read_as_lists_write_them(seller, headings, rows, expected):
    lines = "".join(f"{n},Item {n},5,{cells}\n" for n, cells in enumerate(rows))
    seller.upload(f"sku,title,price,{headings}\n{lines}")
    assert seller.offers("stock", "attribute: Quantity", "availability", "status") == expected


@pytest.mark.parametrize(
    "content",
    [
        "ID,Type,Name,Regular price\n1,Crockery,Mug,5\n",
        "ID,Image,Name,SKU,Category,Box weight,Box height,Qty,Price\n1,,Mug,M,,2,3,4,5\n",
    ],
)
def test_a_list_that_resembles_an_export_keeps_its_products_and_prices(seller, content):
    seller.upload(content)
    assert seller.offers("title", "price") == ["Mug|5.00"]


PRINTED_LIST = """\
Price list, spring;;;
Code;Description;Unit;Price
Brushes:;;;
B1;Flat brush;each;3,50
;PAINTS;;
P1;White;tin;12,00
P2;Gold;tin;
;Total;;15,50
All prices include tax.;;;
"""


def test_section_rows_name_categories_and_totals_are_passed_over(seller):
    seller.upload(PRINTED_LIST)
    assert seller.offers("sku", "title", "category", "price", "Unit") == [
        "B1|Flat brush|Brushes|3.50|each",
        "P1|White|PAINTS|12.00|tin",
        "P2|Gold|PAINTS||tin",
    ]


MENU = "Name,Size,Price\nTea,Small,2\nBun,,3\nTea,Large,4\n"


def test_rows_without_skus_that_share_a_title_are_variants(seller):
    assert seller.upload(MENU)["products"] == 2
    assert seller.offers("title", "option: Size", "price") == [
        "Tea|Small|2.00",
        "Tea|Large|4.00",
        "Bun||3.00",
    ]


SAMPLES = {
    "shopify": SHOPIFY,
    "woocommerce": WOOCOMMERCE,
    "magento": MAGENTO,
    "magento 1": MAGENTO_1,
    "prestashop": PRESTASHOP,
    "google": GOOGLE,
    "printed list": PRINTED_LIST,
    "menu": MENU,
}


@pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)
def test_neither_the_same_file_nor_the_export_changes_anything(seller, operator, sample):
    count = seller.upload(sample)["added"]
    for again in (sample, operator.run("export_catalog", "--shop", "a")):
        report = seller.upload(again)
        assert (report["examples"], report["unchanged"]) == ([], count)


def test_an_export_that_was_saved_again_by_another_program_changes_nothing(operator):
    operator.catalog("a", PRESTASHOP)
    header, rows = PRESTASHOP.split("\n", 1)
    header = header.replace("(", "（").replace(")", "）")
    report = operator.catalog("a", f"{header}\n{rows.replace('1;1;Lamp', '1.0;1.0;Lamp')}")
    assert report["unchanged"] == 3
    assert "category" in [each["meaning"] for each in report["columns"]]
