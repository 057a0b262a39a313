import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("reviews", "0004_sentiment")]

    operations = [
        migrations.CreateModel(
            name="Grading",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("time", models.DateTimeField(default=django.utils.timezone.now)),
                ("seconds", models.FloatField()),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("model_won", "Model Won"),
                            ("mean_won", "Mean Won"),
                            ("too_little_data", "Too Little Data"),
                        ],
                        max_length=15,
                    ),
                ),
                (
                    "cases",
                    models.PositiveIntegerField(
                        help_text="A shop on a day, with its next buyers' stars."
                    ),
                ),
                ("held_out", models.PositiveIntegerField(help_text="Of those, the later ones.")),
                ("marks", models.JSONField(help_text="Held-out scores, by method.")),
                ("model", models.JSONField(help_text="The live method's weights and limits.")),
                (
                    "typical",
                    models.JSONField(
                        help_text="By feature, where enough shops have it to hide each."
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Assessment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "grade",
                    models.CharField(
                        blank=True,
                        choices=[("good", "Good"), ("average", "Average"), ("bad", "Bad")],
                        max_length=7,
                    ),
                ),
                (
                    "score",
                    models.FloatField(
                        help_text="In stars. Null with no verified rating.", null=True
                    ),
                ),
                (
                    "figures",
                    models.JSONField(
                        help_text="By feature: [its own figure, its effect in stars]."
                    ),
                ),
                (
                    "shop",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="shops.shop",
                    ),
                ),
                (
                    "grading",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="assessments",
                        to="reviews.grading",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ShelfReading",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("week", models.PositiveIntegerField(help_text="Since 1970.")),
                ("time", models.DateTimeField(help_text="Of that week's last reading.")),
                ("price_to_rivals", models.FloatField(null=True)),
                ("price_to_list", models.FloatField(null=True)),
                ("discounted", models.FloatField(null=True)),
                ("stock_age", models.FloatField(null=True)),
                (
                    "shop",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="shops.shop",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("shop", "week"), name="one_reading_a_week")
                ],
            },
        ),
    ]
