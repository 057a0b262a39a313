import os
import shlex
import signal
import sys
import time
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from filelock import Timeout

from accounts.models import User
from core.commands import StoreCommand
from core.errors import RefusalError
from core.processes import child_environment, python_command
from core.store import open_store
from marketplace import home, servers
from marketplace.celery import prepare_broker
from marketplace.demo.loading import fresh_logins, load_demo
from marketplace.supervisor import Supervisor
from runs.models import Job
from runs.training import TRAIN

# On a slow machine a new demo opens after this long, and its models arrive as they are ready.
_DEMO_PATIENCE_SECONDS = 45


class Command(StoreCommand):
    help = "Migrate, then run the web server, the Celery workers and beat until Ctrl-C."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--demo", action="store_true", help="open the synthetic demo store")
        parser.add_argument("--port", type=int, default=8000)

    def prepare(self, options: dict[str, Any]) -> None:
        servers.require_free_port(options["port"])

    def handle(self, *args: Any, **options: Any) -> None:
        for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(stop, signal.default_int_handler)
        try:
            if options["demo"] and not settings.DEMO:
                _restart_in_demo_home(options["port"])
            with home.running_lock(settings.HOME):
                self._serve(options["port"])
        except Timeout:
            raise RefusalError("This store is running already.") from None

    def _serve(self, port: int) -> None:
        patience_ends = time.monotonic() + _DEMO_PATIENCE_SECONDS
        if os.geteuid() == 0:
            self.progress("Running as root. A real store is safer under a user of its own.")
        open_store(upgrade=True)
        is_new_demo = settings.DEMO and not home.is_demo_loaded(settings.HOME)
        if is_new_demo:
            load_demo(self.progress, f"http://{servers.HOST}:{port}")
            home.mark_demo_loaded(settings.HOME)
        prepare_broker(list(servers.WORKER_PROCESSES))

        supervisor = Supervisor()
        try:
            for queue in servers.WORKER_PROCESSES:
                supervisor.start(f"{queue} worker", servers.worker_command(queue))
            supervisor.start("beat", servers.beat_command())
            if is_new_demo:
                self.progress("Training the four models")
                ended = Job.objects.filter(kind=TRAIN.name).exclude(status__in=Job.OPEN)
                supervisor.watch(until=lambda: ended.exists() or time.monotonic() > patience_ends)
            supervisor.start("web server", servers.web_command(port))
            welcome = _demo_welcome() if settings.DEMO else _admin_advice()
            supervisor.watch(until=lambda: servers.is_serving(port))
            self.stdout.write(f"\nThe store is open at http://{servers.HOST}:{port}/\n{welcome}")
            self.stdout.write(f"Its files are in {settings.HOME}. Ctrl-C stops everything.")
            self.stdout.flush()
            supervisor.watch()
        except KeyboardInterrupt:
            self.progress("Stopping")
        finally:
            supervisor.stop()


def _restart_in_demo_home(port: int) -> None:
    try:
        folder = home.make_demo_home(settings.HOME)
    except FileExistsError as error:
        raise RefusalError(f"{error.filename} is in the demo's way, and is not a demo.") from error
    # The demo's prices are dollars, whatever the real store sells in.
    environment = child_environment(MARKETPLACE_HOME=str(folder), MARKETPLACE_CURRENCY="")
    os.execve(sys.executable, python_command("marketplace", "up", "--port", port), environment)


def _demo_welcome() -> str:
    logins = "".join(
        f"  {each.role:11} {each.email:20} {each.password}\n" for each in fresh_logins()
    )
    return f"It is a synthetic demo. These passwords are new at each start:\n\n{logins}\n"


def _admin_advice() -> str:
    if User.objects.filter(is_staff=True).exists():
        return ""
    program = [sys.executable, sys.argv[0]] if sys.argv[0].endswith(".py") else sys.argv[:1]
    command = shlex.join([*program, "createsuperuser"])
    if os.environ.get("MARKETPLACE_HOME"):
        command = f"MARKETPLACE_HOME={shlex.quote(str(settings.HOME))} {command}"
    return (
        "It has no admin yet. To become its admin, run this in another terminal,\n"
        f"then sign in and open /dashboard/:\n\n  {command}\n\n"
    )
