from django.contrib.auth.management.commands import createsuperuser

from core.commands import StoreCommand


class Command(StoreCommand, createsuperuser.Command):
    help = "Make an admin of the store."
    requires_migrations_checks = False
