import django.db.models.deletion
import django.db.models.functions.comparison
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models
from django.db.models import Exists, F, OuterRef

from reviews.writing.likeness import bands, plain


def catch_up(apps, schema_editor):
    """Stored reviews get their marks, and can be known as originals. None of them is held."""
    insiders, reviews = apps.get_model("reviews", "Insider"), apps.get_model("reviews", "Review")
    members = apps.get_model("shops", "Membership").objects.values("user_id", "shop_id")
    insiders.objects.bulk_create(insiders(**each) for each in members)

    lines = apps.get_model("orders", "Line").objects.filter(
        part__order__user=OuterRef("user"), part__shop=OuterRef("shop"), part__status="delivered"
    )
    goods = lines.filter(offer__listing=OuterRef("listing"), quantity__gt=F("cancelled"))
    inside = insiders.objects.filter(user=OuterRef("user"), shop=OuterRef("shop"))
    buyers = apps.get_model("orders", "Order").objects.values("user")
    by_buyers = reviews.objects.filter(~Exists(inside), source="", user__in=buyers)
    by_buyers.filter(Exists(goods)).update(is_verified=True)
    by_buyers.filter(Exists(lines), listing=None).update(is_verified=True)
    verified = reviews.objects.filter(is_verified=True, listing=None).values_list("shop")
    for shop_id, count, stars in verified.annotate(models.Count("rating"), models.Sum("rating")):
        shop = apps.get_model("shops", "Shop").objects.filter(id=shop_id)
        shop.update(verified_count=count, verified_sum=stars or 0)

    band = apps.get_model("reviews", "Band")
    last = 0
    texts = reviews.objects.order_by("id").values_list("id", "text", "title")
    while batch := list(texts.filter(id__gt=last)[:2000]):
        rows = [
            band(id=value, review_id=id_)
            for id_, *wording in batch
            for value in bands(plain(max(wording, key=len)))
        ]
        band.objects.bulk_create(rows, ignore_conflicts=True)
        last = batch[-1][0]


class Migration(migrations.Migration):
    dependencies = [
        ("orders", "0001_initial"),
        ("catalog", "0007_opinions"),
        ("reviews", "0002_statuses_and_aspects"),
        ("shops", "0004_opinions"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Band",
            fields=[
                ("id", models.BigAutoField(primary_key=True, serialize=False)),
            ],
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("publish", "Published"),
                            ("remove", "Removed"),
                            ("remove reply", "Reply removed"),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "doubt",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("copy", "Copies another review"),
                            ("burst", "One of a burst from new accounts"),
                            ("staff", "Its writer works for this shop or a rival"),
                            ("rewritten", "Replaces one that was held, reported or removed"),
                            ("imported", "Not published in the imported file"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "note",
                    models.TextField(
                        blank=True, help_text="The reason for a removal, or the removed reply."
                    ),
                ),
                ("time", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Deed",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=10)),
                ("time", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="HelpfulMark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Insider",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "reason",
                    models.CharField(
                        choices=[
                            ("fake", "Fake, paid for or advertising"),
                            ("offensive", "Offensive or threatening"),
                            ("private", "Gives away someone's private details"),
                            ("unrelated", "Not about this product or shop"),
                            ("other", "Something else"),
                        ],
                        max_length=10,
                    ),
                ),
                ("note", models.CharField(blank=True, max_length=500)),
                (
                    "is_from_shop",
                    models.BooleanField(help_text="Its sender worked for the reviewed shop."),
                ),
                ("is_open", models.BooleanField(default=True)),
                ("time", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Withdrawal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=32, unique=True)),
                ("holds_the_next", models.BooleanField(default=False)),
            ],
        ),
        migrations.AddField(
            model_name="review",
            name="copy_of",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="reviews.review",
            ),
        ),
        migrations.AddField(
            model_name="review",
            name="doubt",
            field=models.CharField(
                blank=True,
                choices=[
                    ("copy", "Copies another review"),
                    ("burst", "One of a burst from new accounts"),
                    ("staff", "Its writer works for this shop or a rival"),
                    ("rewritten", "Replaces one that was held, reported or removed"),
                    ("imported", "Not published in the imported file"),
                ],
                db_default="",
                default="",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="review",
            name="is_written_here",
            field=models.BooleanField(
                db_default=False, default=False, help_text="Or edited here. No import changes it."
            ),
        ),
        migrations.AlterField(
            model_name="review",
            name="shop",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="reviews",
                to="shops.shop",
            ),
        ),
        migrations.AlterField(
            model_name="review",
            name="status",
            field=models.PositiveSmallIntegerField(
                choices=[
                    (0, "Published"),
                    (1, "Waiting to be checked"),
                    (2, "Removed"),
                    (3, "Replaced by another of the writer's reviews"),
                ],
                db_default=0,
                default=0,
            ),
        ),
        migrations.AddIndex(
            model_name="review",
            index=models.Index(fields=["shop", "listing", "status"], name="reviews_of_subject"),
        ),
        migrations.AddIndex(
            model_name="review",
            index=models.Index(
                condition=models.Q(("status", 1)), fields=["id"], name="held_reviews"
            ),
        ),
        migrations.AddIndex(
            model_name="review",
            index=models.Index(
                condition=models.Q(("status", 3)), fields=["user"], name="replaced_reviews"
            ),
        ),
        migrations.AddIndex(
            model_name="review",
            index=models.Index(
                condition=models.Q(("copy_of__isnull", False)), fields=["copy_of"], name="copies"
            ),
        ),
        migrations.AddIndex(
            model_name="review",
            index=models.Index(
                condition=models.Q(("is_written_here", True)),
                fields=["shop", "time"],
                name="written_lately",
            ),
        ),
        migrations.AddIndex(
            model_name="review",
            index=models.Index(
                models.F("shop"),
                models.F("status"),
                django.db.models.functions.comparison.Coalesce("edited", "time"),
                models.F("sentiment"),
                models.F("listing"),
                models.F("replied"),
                models.F("edited"),
                name="shops_latest_reviews",
            ),
        ),
        migrations.AddConstraint(
            model_name="review",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_written_here", True)),
                fields=("user", "listing"),
                name="one_review_of_a_listing",
            ),
        ),
        migrations.AddConstraint(
            model_name="review",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_written_here", True), ("listing", None)),
                fields=("user", "shop"),
                name="one_review_of_a_shop",
            ),
        ),
        migrations.AddField(
            model_name="band",
            name="review",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="reviews.review",
            ),
        ),
        migrations.AddField(
            model_name="decision",
            name="review",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="decisions",
                to="reviews.review",
            ),
        ),
        migrations.AddField(
            model_name="decision",
            name="user",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="deed",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="helpfulmark",
            name="review",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="marks",
                to="reviews.review",
            ),
        ),
        migrations.AddField(
            model_name="helpfulmark",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="insider",
            name="shop",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="shops.shop"
            ),
        ),
        migrations.AddField(
            model_name="insider",
            name="user",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="report",
            name="review",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="reports",
                to="reviews.review",
            ),
        ),
        migrations.AddField(
            model_name="report",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="withdrawal",
            name="listing",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="catalog.listing",
            ),
        ),
        migrations.AddField(
            model_name="withdrawal",
            name="shop",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="shops.shop",
            ),
        ),
        migrations.AddField(
            model_name="withdrawal",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddConstraint(
            model_name="helpfulmark",
            constraint=models.UniqueConstraint(fields=("review", "user"), name="one_mark_each"),
        ),
        migrations.AddConstraint(
            model_name="insider",
            constraint=models.UniqueConstraint(fields=("user", "shop"), name="each_insider_once"),
        ),
        migrations.AddIndex(
            model_name="report",
            index=models.Index(
                condition=models.Q(("is_open", True)), fields=["review"], name="open_reports"
            ),
        ),
        migrations.AddConstraint(
            model_name="report",
            constraint=models.UniqueConstraint(fields=("review", "user"), name="one_report_each"),
        ),
        migrations.RunPython(catch_up, migrations.RunPython.noop, elidable=True),
    ]
