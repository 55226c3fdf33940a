"""The `glueckhaus-cam` command: finds a subcommand, and turns errors into one line."""

import errno
import importlib
import os
import sys

import click

from glueckhaus_cam.errors import GlueckhausError
from glueckhaus_cam.processes import LIBRARY_SETTINGS

# Each is `command` in the module of that name, imported only when used: `log` need not wait for OpenCV.
COMMANDS = (
    "start",
    "play",
    "demo",
    "setup",
    "doctor",
    "log",
    "review",
    "backup",
    "restore",
    "prepare-card",
    "print",
    "card",
    "read",
    "watch",
    "coins",
    "learn",
)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"glueckhaus_cam.cli.{cmd_name.replace('-', '_')}").command
        return command


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="glueckhaus-cam")
def commands() -> None:
    """A camera reads two real dice, and a voice and lights play Glückshaus."""


def main() -> None:
    os.environ.update(LIBRARY_SETTINGS | os.environ)
    try:
        status = commands.main(sys.argv[1:] or ["--help"], "glueckhaus-cam", standalone_mode=False)
    except click.UsageError as error:
        path = error.ctx.command_path if error.ctx else "glueckhaus-cam"
        status = _refuse(f"{error.format_message()} See: {path} --help")
    except (click.ClickException, GlueckhausError) as error:
        status = _refuse(str(error))
    except click.Abort:
        status = 130
    except OSError as error:  # Commands explain the failures of their own files, so this is standard output.
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or Python would try again as it exits.
        status = _refuse(f"Cannot write the output: {error.strerror}. Free some room, or send it to another disk.")
    sys.exit(status)


def _refuse(message: str) -> int:
    click.echo(" ".join(message.splitlines()), err=True)
    return 2
