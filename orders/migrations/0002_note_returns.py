from django.db import migrations

PURCHASE, RETURN = 2, 5


def note_returns(apps, schema_editor):
    """Returns made so far become events, as later ones do."""
    events = apps.get_model("activity", "Event")._base_manager
    lines = apps.get_model("orders", "Line").objects.select_related("offer", "part__order")
    asked = apps.get_model("orders", "Return").objects.exclude(state="withdrawn")
    times = {id_: each.created for each in asked for id_, _count in each.units}
    returned = lines.filter(part__status="delivered", returned__gt=0)
    times = dict(returned.values_list("id", "part__delivered")) | times
    for id_, time in times.items():
        line = lines.get(id=id_)
        order = line.part.order
        same = {
            "user_id": order.user_id,
            "listing_id": line.offer.listing_id,
            "order": order.number,
        }
        if bought := events.filter(**same, kind=PURCHASE, time=line.part.confirmed).first():
            events.get_or_create(
                **same, kind=RETURN, defaults={"time": time, "visitor": bought.visitor}
            )


class Migration(migrations.Migration):
    dependencies = [("orders", "0001_initial"), ("activity", "0004_personalisation")]

    operations = [migrations.RunPython(note_returns, migrations.RunPython.noop, elidable=True)]
