import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0007_opinions"),
        ("orders", "0002_note_returns"),
        ("reviews", "0005_grades"),
        ("shops", "0004_opinions"),
    ]

    operations = [
        migrations.CreateModel(
            name="MessageReading",
            fields=[
                (
                    "message",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="reading",
                        serialize=False,
                        to="orders.message",
                    ),
                ),
                (
                    "sentiment",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "Negative"), (1, "Neutral"), (2, "Positive")]
                    ),
                ),
                (
                    "aspects",
                    models.PositiveSmallIntegerField(help_text="One bit for each `Aspect`."),
                ),
                (
                    "unhappy_after",
                    models.DateField(
                        help_text="If it asks for its parcel: the last day on which that is on time.",
                        null=True,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SetAside",
            fields=[
                (
                    "review",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="set_aside",
                        serialize=False,
                        to="reviews.review",
                    ),
                ),
                ("time", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Alert",
            fields=[
                (
                    "listing",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="catalog.listing",
                    ),
                ),
                ("raised", models.DateTimeField(default=django.utils.timezone.now)),
                ("recent", models.PositiveIntegerField()),
                (
                    "recent_displeased",
                    models.PositiveIntegerField(help_text="Negative or neutral."),
                ),
                ("earlier", models.PositiveIntegerField()),
                ("earlier_displeased", models.PositiveIntegerField()),
                (
                    "aspect",
                    models.PositiveSmallIntegerField(
                        help_text="The `Aspect` behind it.", null=True
                    ),
                ),
                ("mailed", models.DateTimeField(null=True)),
                ("is_dismissed", models.BooleanField(default=False)),
                (
                    "shop",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="review_alerts",
                        to="shops.shop",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StoredTrend",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reviews", models.PositiveIntegerField(help_text="How many it had then.")),
                (
                    "counts",
                    models.JSONField(
                        help_text="A `reviews.inbox.trends.counting.Tally` for each period."
                    ),
                ),
                ("counted", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "listing",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalog.listing",
                    ),
                ),
                (
                    "shop",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="shops.shop",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("listing",), name="one_trend_per_listing"),
                    models.UniqueConstraint(
                        condition=models.Q(("listing", None)),
                        fields=("shop",),
                        name="one_trend_per_shop",
                    ),
                ],
            },
        ),
    ]
