import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("reviews", "0003_moderation"),
    ]

    operations = [
        migrations.CreateModel(
            name="TransformerAnswer",
            fields=[
                (
                    "key",
                    models.CharField(
                        help_text="Digests model and text.",
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("negative", models.FloatField()),
                ("neutral", models.FloatField()),
                ("positive", models.FloatField()),
            ],
        ),
        migrations.CreateModel(
            name="TransformerState",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("model", models.TextField(help_text="Its hub name or folder.", unique=True)),
                ("device", models.CharField(blank=True, max_length=40)),
                ("texts_read", models.PositiveBigIntegerField(default=0)),
                ("problem", models.TextField(blank=True)),
                ("failures", models.PositiveIntegerField(default=0, help_text="In a row.")),
                ("retry_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="UnsureReview",
            fields=[
                (
                    "review",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="reviews.review",
                    ),
                ),
                (
                    "answered_by",
                    models.TextField(blank=True, help_text="The transformer that has decided it."),
                ),
            ],
        ),
    ]
