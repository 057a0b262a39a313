from collections import defaultdict

from django.db import migrations
from django.db.models import Q
from django.db.models.functions import Substr
from django.utils import timezone


def convert(apps, schema_editor):
    def rows(model):
        return apps.get_model("catalog", model).objects

    now = timezone.now()
    for listing in rows("Listing").exclude(image="", picture="").iterator():
        listing.images = [listing.image] if listing.image else []
        listing.pictures = [listing.picture] if listing.picture else []
        listing.pictures_due = None if listing.picture else now
        listing.save(update_fields=["images", "pictures", "pictures_due"])

    filed = rows("Listing").exclude(category=None).values_list("shop", "category_path", "category")
    for shop_id, path, category_id in filed.distinct():
        rows("ShopCategory").get_or_create(
            shop_id=shop_id, path=path, defaults={"category_id": category_id}
        )

    # Only barcodes are stored now. The tick matches every listing again by its text and code.
    rows("Identifier").exclude(value__startswith="barcode:").delete()
    rows("Identifier").update(value=Substr("value", len("barcode:") + 1))
    by_shop = defaultdict(list)
    for listing_id, shop_id in rows("Listing").order_by("id").values_list("id", "shop"):
        by_shop[shop_id].append(listing_id)
    for shop_id, ids in by_shop.items():
        for start in range(0, len(ids), 400):
            batch = ids[start : start + 400]
            rows("PendingBatch").create(shop_id=shop_id, listing_ids=batch, time=now)

    for upload in rows("Upload").filter(~Q(job__status="done")).select_related("job"):
        upload.status = "failed"
        upload.error = upload.job.error or "The store was upgraded meanwhile. Upload it again."
        upload.save(update_fields=["status", "error"])


class Migration(migrations.Migration):
    dependencies = [("catalog", "0002_seller_area")]

    operations = [migrations.RunPython(convert, elidable=True)]
