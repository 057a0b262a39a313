"""Catalogs of a few clear kinds of product."""

KINDS = {
    "kettle": "Electric Kettles",
    "tent": "Camping Tents",
    "polish": "Nail Polish",
    "battery": "Rechargeable Batteries",
}
MAKERS = ["Alder", "Birch", "Cedar", "Dogwood", "Elm", "Fir"]
MAKERS += ["Ginkgo", "Hazel", "Ivy", "Juniper", "Kapok", "Larch"]


def products(kinds=KINDS, each=12, title="{maker} {kind} for the home, 2 pack XK-{number}00"):
    return [
        {
            "sku": f"{key}{number}",
            "title": title.format(maker=MAKERS[number % len(MAKERS)], kind=kind, number=number),
            "price": 10,
            "stock": 5,
        }
        for key, kind in kinds.items()
        for number in range(each)
    ]
