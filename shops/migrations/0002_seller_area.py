from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("shops", "0001_initial"),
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
            name="is_away",
            field=models.BooleanField(
                default=False, help_text="On holiday: its offers are hidden."
            ),
        ),
    ]
