import atexit
import gc
import os

from marketplace.runtime import prepare_process


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "marketplace.settings"
    prepare_process()
    atexit.register(gc.freeze)  # no last collection: the system takes the memory back

    from django.core.management import execute_from_command_line

    execute_from_command_line()
