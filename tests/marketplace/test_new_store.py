"""A new store's tables are made from the models, and must be those that the migrations make."""

import json

# Column order and the names of unnamed constraints depend on a table's history, and do not matter.
DESCRIBE = """
import json
from django.db import connection

def describe(cursor, table):
    columns = connection.introspection.get_table_description(cursor, table)
    rules = connection.introspection.get_constraints(cursor, table).values()
    facts = "columns", "unique", "check", "foreign_key"
    return [
        sorted(f"{c.name} {c.type_code} {c.null_ok} {c.default} {c.collation}" for c in columns),
        sorted(str([rule[fact] for fact in facts]) for rule in rules),
    ]

with connection.cursor() as cursor:
    tables = {table: describe(cursor, table) for table in connection.introspection.table_names()}
    cursor.execute("SELECT app, name FROM django_migrations")
    description = json.dumps({**tables, "applied": sorted(cursor.fetchall())})
"""


def test_a_new_store_is_as_if_migrated(installation, db):
    installation.manage("train", "search")
    script = f"exec({DESCRIBE!r}, names := {{}}); print(names['description'])"
    new = installation.manage("shell", "--verbosity=0", "-c", script).stdout
    exec(DESCRIBE, migrated := {})
    assert json.loads(new) == json.loads(migrated["description"])


def test_commands_refuse_a_store_that_lacks_a_migration(installation):
    installation.manage("train", "search")
    installation.manage("migrate", "sessions", "zero")
    assert "out of date" in installation.manage("train", "search", check=False).stderr
    installation.manage("migrate")
    assert "skipped" in installation.manage("train", "search").stdout
