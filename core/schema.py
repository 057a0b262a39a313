"""The database's tables: making them for a new store, and telling whether they are up to date."""

import pkgutil
from pathlib import Path

from django.apps import apps
from django.core.management import call_command
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection
from django.db.migrations import RunPython, RunSQL, SeparateDatabaseAndState
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

# These apps' data migrations only convert existing rows, of which a new store has none.
_ONLY_CONVERTING = {"account", "auth", "contenttypes"}


def is_new() -> bool:
    return not MigrationRecorder(connection).applied_migrations()


def is_up_to_date() -> bool:
    """The names of the migrations nearly always settle it, which spares importing them."""
    names = {
        (app.label, module.name)
        for app in apps.get_app_configs()
        for module in pkgutil.iter_modules([str(Path(app.path, "migrations"))])
    }
    if names and names <= MigrationRecorder(connection).applied_migrations().keys():
        return True
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def migrate() -> None:
    """A new embedded database gets today's tables at once: their history takes a second."""
    loader = MigrationLoader(None)
    is_blank = connection.vendor == "sqlite" and not connection.introspection.table_names()
    if not is_blank or _does_more_than_models_say(loader):
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        return
    with connection.schema_editor() as editor:  # one transaction, so never half a store
        editor.create_model(MigrationRecorder.Migration)
        for model in apps.get_models():
            if model._meta.can_migrate(connection):
                editor.create_model(model)
        MigrationRecorder.Migration.objects.bulk_create(
            MigrationRecorder.Migration(app=app, name=name)
            for app, name in sorted(
                {key for each in loader.replacements.values() for key in each.replaces}
                | loader.disk_migrations.keys()
            )
        )
    emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)


def _does_more_than_models_say(loader: MigrationLoader) -> bool:
    return any(
        isinstance(operation, RunPython | RunSQL | SeparateDatabaseAndState)
        or not type(operation).__module__.startswith("django.db.migrations.")
        for (app, _), migration in loader.disk_migrations.items()
        if app not in _ONLY_CONVERTING
        for operation in migration.operations
        if not operation.elidable  # as our own that only convert rows are marked
    )
