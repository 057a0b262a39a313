"""Shops with a few listings, for the tests of matching."""

from catalog.matching.queue import doubtful_matches
from runs.jobs import perform
from runs.models import Job

EAN = "4006381333931"
OTHER_EAN = "5901234123457"


def sell(operator, shop, *rows):
    defaults = [{"sku": n, "title": f"Thing {n} of {shop}", "price": 10} for n in range(len(rows))]
    operator.catalog(shop, [{**usual, **row} for usual, row in zip(defaults, rows, strict=True)])


def same_product(operator, one="a", other="b"):
    return operator.product_ids(one)["0"] == operator.product_ids(other)["0"]


def coded(model, brand="Sony", **more):
    return {"brand": brand, "model": model, **more}


def titled(title, **more):
    return {"title": title, **more}


def doubts():
    return [match.doubt for match in doubtful_matches()]


def work():
    for job in Job.objects.filter(status="queued"):
        perform(job.id)
