from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("catalog", "0003_convert_listings")]

    operations = [
        migrations.RemoveField(model_name="listing", name="image"),
        migrations.RemoveField(model_name="listing", name="picture"),
    ]
