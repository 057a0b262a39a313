from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("reviews", "0002_statuses_and_aspects")]

    operations = []
