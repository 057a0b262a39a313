import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import catalog.models.listings


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0001_initial"),
        ("shops", "0002_seller_area"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="FedValues",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digests", models.JSONField(help_text="CRC-32 by field.")),
            ],
        ),
        migrations.CreateModel(
            name="Feed",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("address", models.CharField(max_length=2000)),
                (
                    "hours",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (1, "Every hour"),
                            (6, "Every six hours"),
                            (24, "Every day"),
                            (168, "Every week"),
                        ],
                        default=24,
                    ),
                ),
                ("unlist_missing", models.BooleanField(default=False)),
                (
                    "is_confirmed",
                    models.BooleanField(default=False, help_text="Its first preview was accepted."),
                ),
                ("due", models.DateTimeField(default=django.utils.timezone.now)),
                ("last_success", models.DateTimeField(null=True)),
                ("failures", models.PositiveIntegerField(default=0, help_text="In a row.")),
                ("failing_since", models.DateTimeField(null=True)),
                ("error", models.TextField(blank=True)),
                (
                    "is_paused",
                    models.BooleanField(default=False, help_text="Its offers are hidden."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="KeptWording",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "parts",
                    catalog.models.listings.OrderedJSONField(
                        help_text="By field: the listing that gave it, and the value."
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="KeyBlock",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField(unique=True)),
                (
                    "arrays",
                    models.BinaryField(help_text="Null while it is being built.", null=True),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Match",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("sure", "Sure"),
                            ("doubtful", "Doubtful"),
                            ("confirmed", "Confirmed"),
                            ("rejected", "Rejected"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "basis",
                    models.CharField(
                        choices=[
                            ("barcode", "Barcode"),
                            ("code", "Model code"),
                            ("text", "Text"),
                            ("confirmed", "Confirmed"),
                        ],
                        max_length=10,
                    ),
                ),
                ("confidence", models.FloatField(default=0)),
                ("doubt", models.CharField(blank=True, max_length=200)),
                (
                    "fingerprint",
                    models.CharField(blank=True, help_text="Of both, when judged.", max_length=32),
                ),
                ("time", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="MatchReport",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("note", models.CharField(max_length=500)),
                ("time", models.DateTimeField()),
                (
                    "outcome",
                    models.CharField(
                        blank=True, help_text="Empty while it is open.", max_length=100
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Merge",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "basis",
                    models.CharField(
                        choices=[
                            ("barcode", "Barcode"),
                            ("code", "Model code"),
                            ("text", "Text"),
                            ("confirmed", "Confirmed"),
                        ],
                        max_length=10,
                    ),
                ),
                ("time", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="PendingBatch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("listing_ids", models.JSONField()),
                ("time", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="PictureFailure",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("image", models.TextField()),
                ("problem", models.CharField(max_length=200)),
                ("retry_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="PictureSource",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        help_text="A digest of the address.", max_length=32, unique=True
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        blank=True, help_text="Of our copy, if we have one.", max_length=32
                    ),
                ),
                ("problem", models.CharField(blank=True, max_length=200)),
                ("failing_since", models.DateTimeField(null=True)),
                (
                    "retry_at",
                    models.DateTimeField(help_text="Null unless the problem may pass.", null=True),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SavedColumnMap",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("headings", models.JSONField(help_text="The header that it was made for.")),
                ("format", models.CharField(blank=True, max_length=20)),
                ("columns", models.JSONField(help_text="Meanings by heading.")),
            ],
        ),
        migrations.CreateModel(
            name="ShopCategory",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("path", models.TextField()),
                (
                    "refile_from",
                    models.BigIntegerField(
                        help_text="After an edit, the first listing id that may have yet to follow it.",
                        null=True,
                    ),
                ),
            ],
        ),
        migrations.RemoveField(
            model_name="category",
            name="key",
        ),
        migrations.AddField(
            model_name="category",
            name="is_signpost",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="category",
            name="successor",
            field=models.ForeignKey(
                help_text="Where a signpost points.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="catalog.category",
            ),
        ),
        migrations.AddField(
            model_name="listing",
            name="images",
            field=catalog.models.listings.OrderedJSONField(
                default=list, help_text="The addresses or paths that the shop gave."
            ),
        ),
        migrations.AddField(
            model_name="listing",
            name="is_draft",
            field=models.BooleanField(default=False, help_text="None of its offers is published."),
        ),
        migrations.AddField(
            model_name="listing",
            name="pictures",
            field=catalog.models.listings.OrderedJSONField(
                default=list, help_text="Names of our copies, the cover first."
            ),
        ),
        migrations.AddField(
            model_name="listing",
            name="pictures_due",
            field=models.DateTimeField(
                help_text="When its images, or its offers', are to be loaded.", null=True
            ),
        ),
        migrations.AddField(
            model_name="listing",
            name="takedown",
            field=models.CharField(
                blank=True,
                db_default="",
                default="",
                help_text="Why the operator took it down.",
                max_length=300,
            ),
        ),
        migrations.AddField(
            model_name="offer",
            name="availability",
            field=models.CharField(
                blank=True,
                choices=[
                    ("", "While in stock"),
                    ("backorder", "Also when out of stock"),
                    ("sold out", "Sold out"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="offer",
            name="image",
            field=models.TextField(blank=True, help_text="Its own, as an address or a path."),
        ),
        migrations.AddField(
            model_name="offer",
            name="picture",
            field=models.CharField(blank=True, help_text="Our copy of `image`.", max_length=32),
        ),
        migrations.AddField(
            model_name="offer",
            name="planned_prices",
            field=models.JSONField(
                default=list,
                help_text="A dated sale's start and end: [time, price, list price] each.",
            ),
        ),
        migrations.AddField(
            model_name="offer",
            name="reprice_at",
            field=models.DateTimeField(help_text="When the first of them is due.", null=True),
        ),
        migrations.AddField(
            model_name="offer",
            name="title",
            field=models.CharField(
                blank=True, help_text="Unless it is the listing's.", max_length=1000
            ),
        ),
        migrations.AddField(
            model_name="offer",
            name="unlisted",
            field=models.CharField(
                blank=True,
                choices=[
                    ("", "Published"),
                    ("draft", "It is a draft"),
                    ("archived", "It is archived"),
                    ("hidden", "You have hidden it"),
                    ("missing", "It was missing from a full upload"),
                    ("paused", "Its feed keeps failing"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="upload",
            name="columns",
            field=models.JSONField(default=dict, help_text="Corrected meanings by heading."),
        ),
        migrations.AddField(
            model_name="upload",
            name="error",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="upload",
            name="file",
            field=models.CharField(
                blank=True, help_text="In storage, while it is needed.", max_length=100
            ),
        ),
        migrations.AddField(
            model_name="upload",
            name="format",
            field=models.CharField(blank=True, help_text="If it was corrected.", max_length=20),
        ),
        migrations.AddField(
            model_name="upload",
            name="layout",
            field=models.JSONField(default=dict, help_text="How its header was last read."),
        ),
        migrations.AddField(
            model_name="upload",
            name="percent",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="upload",
            name="rejected_file",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="upload",
            name="status",
            field=models.CharField(
                choices=[
                    ("checking", "Checking"),
                    ("waiting", "Waiting for you"),
                    ("importing", "Importing"),
                    ("done", "Done"),
                    ("failed", "Failed"),
                    ("cancelled", "Cancelled"),
                ],
                default="done",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="upload",
            name="unlist_missing",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="upload",
            name="with_costs",
            field=models.BooleanField(default=True),
        ),
        migrations.AlterField(
            model_name="offer",
            name="options",
            field=catalog.models.listings.OrderedJSONField(
                default=dict, help_text="What sets it apart within its listing."
            ),
        ),
        migrations.AlterField(
            model_name="offer",
            name="stock",
            field=models.IntegerField(help_text="Null when it is not tracked.", null=True),
        ),
        migrations.AddIndex(
            model_name="listing",
            index=models.Index(
                condition=models.Q(("pictures_due__isnull", False)),
                fields=["shop", "id"],
                name="pictures_due",
            ),
        ),
        migrations.AddIndex(
            model_name="offer",
            index=models.Index(
                condition=models.Q(("reprice_at__isnull", False)),
                fields=["reprice_at"],
                name="reprice_at",
            ),
        ),
        migrations.AddField(
            model_name="fedvalues",
            name="offer",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="fed_values",
                to="catalog.offer",
            ),
        ),
        migrations.AddField(
            model_name="feed",
            name="shop",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="feeds", to="shops.shop"
            ),
        ),
        migrations.AddField(
            model_name="fedvalues",
            name="feed",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="values",
                to="catalog.feed",
            ),
        ),
        migrations.AddField(
            model_name="upload",
            name="feed",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="uploads",
                to="catalog.feed",
            ),
        ),
        migrations.AddField(
            model_name="keptwording",
            name="product",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="catalog.product"
            ),
        ),
        migrations.AddField(
            model_name="match",
            name="decided_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="match",
            name="newer",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="catalog.listing"
            ),
        ),
        migrations.AddField(
            model_name="match",
            name="older",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="catalog.listing",
            ),
        ),
        migrations.AddField(
            model_name="matchreport",
            name="listing",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="match_reports",
                to="catalog.listing",
            ),
        ),
        migrations.AddField(
            model_name="matchreport",
            name="user",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="merge",
            name="listing",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="merge",
                to="catalog.listing",
            ),
        ),
        migrations.AddField(
            model_name="merge",
            name="partner",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="catalog.listing"
            ),
        ),
        migrations.AddField(
            model_name="pendingbatch",
            name="shop",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="shops.shop"
            ),
        ),
        migrations.AddField(
            model_name="picturefailure",
            name="listing",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="picture_failures",
                to="catalog.listing",
            ),
        ),
        migrations.AddField(
            model_name="picturefailure",
            name="shop",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="picture_failures",
                to="shops.shop",
            ),
        ),
        migrations.AddField(
            model_name="savedcolumnmap",
            name="shop",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="column_maps",
                to="shops.shop",
            ),
        ),
        migrations.AddField(
            model_name="shopcategory",
            name="category",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="catalog.category",
            ),
        ),
        migrations.AddField(
            model_name="shopcategory",
            name="shop",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="shops.shop",
            ),
        ),
        migrations.AddConstraint(
            model_name="fedvalues",
            constraint=models.UniqueConstraint(fields=("feed", "offer"), name="fed_once"),
        ),
        migrations.AddField(
            model_name="offer",
            name="in_stock",
            field=models.GeneratedField(
                db_persist=True,
                expression=models.ExpressionWrapper(
                    models.Q(
                        ("availability", "backorder"),
                        models.Q(
                            ("availability", ""),
                            models.Q(("stock", None), ("stock__gt", 0), _connector="OR"),
                        ),
                        _connector="OR",
                    ),
                    models.BooleanField(),
                ),
                output_field=models.BooleanField(),
            ),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(
                condition=models.Q(("state", "doubtful")),
                fields=["-confidence"],
                name="match_queue",
            ),
        ),
        migrations.AddConstraint(
            model_name="match",
            constraint=models.UniqueConstraint(
                fields=("older", "newer"), name="one_match_per_pair"
            ),
        ),
        migrations.AddConstraint(
            model_name="match",
            constraint=models.CheckConstraint(
                condition=models.Q(("older__lt", models.F("newer"))), name="older_comes_first"
            ),
        ),
        migrations.AddConstraint(
            model_name="matchreport",
            constraint=models.UniqueConstraint(
                condition=models.Q(("outcome", "")),
                fields=("listing",),
                name="one_open_match_report",
            ),
        ),
        migrations.AddConstraint(
            model_name="shopcategory",
            constraint=models.UniqueConstraint(fields=("shop", "path"), name="one_place_per_path"),
        ),
    ]
