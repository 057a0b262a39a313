import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("shops", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="membership",
            name="role",
            field=models.CharField(
                choices=[("owner", "Owner"), ("staff", "Staff")], default="owner", max_length=10
            ),
        ),
        migrations.AddField(
            model_name="shop",
            name="address",
            field=models.CharField(blank=True, max_length=400),
        ),
        migrations.AddField(
            model_name="shop",
            name="away_from",
            field=models.DateField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="shop",
            name="away_message",
            field=models.CharField(blank=True, max_length=300),
        ),
        migrations.AddField(
            model_name="shop",
            name="away_until",
            field=models.DateField(blank=True, help_text="Null: until further notice.", null=True),
        ),
        migrations.AddField(
            model_name="shop",
            name="email",
            field=models.EmailField(blank=True, max_length=254),
        ),
        migrations.AddField(
            model_name="shop",
            name="is_away",
            field=models.BooleanField(
                default=False, help_text="On holiday: its offers are hidden."
            ),
        ),
        migrations.AddField(
            model_name="shop",
            name="legal_name",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="shop",
            name="logo",
            field=models.CharField(
                blank=True, help_text="The name of a stored picture.", max_length=32
            ),
        ),
        migrations.AddField(
            model_name="shop",
            name="phone",
            field=models.CharField(blank=True, max_length=40),
        ),
        migrations.AddField(
            model_name="shop",
            name="return_days",
            field=models.PositiveSmallIntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="shop",
            name="return_policy",
            field=models.CharField(blank=True, max_length=2000),
        ),
        migrations.AddField(
            model_name="shop",
            name="suspension",
            field=models.CharField(blank=True, help_text="The operator's reason.", max_length=500),
        ),
        migrations.AddField(
            model_name="shop",
            name="tax_number",
            field=models.CharField(blank=True, max_length=40),
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=80)),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("last_used", models.DateTimeField(null=True)),
                (
                    "shop",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tokens",
                        to="shops.shop",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("email", models.EmailField(max_length=254)),
                (
                    "role",
                    models.CharField(
                        choices=[("owner", "Owner"), ("staff", "Staff")], max_length=10
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("expires", models.DateTimeField()),
                (
                    "sender",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "shop",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="shops.shop",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PayoutAccount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("holder", models.CharField(max_length=200)),
                (
                    "number",
                    models.CharField(
                        help_text="An IBAN, or another account number.", max_length=60
                    ),
                ),
                ("bank", models.CharField(blank=True, max_length=200)),
                ("changed", models.DateTimeField()),
                (
                    "changed_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "shop",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="payout_account",
                        to="shops.shop",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DeliveryRule",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=60)),
                ("is_pickup", models.BooleanField(default=False)),
                ("note", models.CharField(blank=True, max_length=200)),
                (
                    "countries",
                    models.JSONField(default=list, help_text="ISO codes. None: every country."),
                ),
                ("towns", models.JSONField(default=list)),
                (
                    "postcodes",
                    models.JSONField(default=list, help_text="Codes, prefixes with *, and ranges."),
                ),
                ("per_order", models.PositiveBigIntegerField(default=0)),
                ("per_item", models.PositiveBigIntegerField(default=0)),
                ("per_bulky_item", models.PositiveBigIntegerField(default=0)),
                ("takes_bulky", models.BooleanField(default=True)),
                (
                    "free_from",
                    models.PositiveBigIntegerField(help_text="The goods' total.", null=True),
                ),
                ("min_days", models.PositiveSmallIntegerField()),
                ("max_days", models.PositiveSmallIntegerField()),
                (
                    "shop",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="delivery_rules",
                        to="shops.shop",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("min_days__lte", models.F("max_days"))),
                        name="days_in_order",
                    )
                ],
            },
        ),
    ]
