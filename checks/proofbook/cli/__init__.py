"""The command line. Each file in `commands/` defines a `command`, and is imported only when it is run."""

from __future__ import annotations

import atexit
import io
import os
import sys
import traceback
from importlib import import_module
from pkgutil import iter_modules
from typing import NoReturn

import click

from proofbook.cli import commands
from proofbook.cli.status import INTERNAL_ERROR, INTERRUPTED, PIPE_CLOSED, Status
from proofbook.render.printable import printable
from proofbook.tuning import leave_at_once, prepare_libraries


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        names = self.list_commands(ctx)
        if cmd_name not in names:
            from proofbook.language.spelling import suggestion

            ctx.fail(f"there is no command '{cmd_name}'{suggestion(cmd_name, names)}")
        command: click.Command = import_module(f"{commands.__name__}.{cmd_name}").command
        return command


def _show_version(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        from proofbook.version import VERSION

        click.echo(f"proofbook {VERSION}")
        context.exit()


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version.",
)
def proofbook() -> None:
    """Check a paper's mathematics: prove what holds, and refute what does not."""


def run(arguments: list[str] | None = None) -> int:
    """Run a command line, and give its exit status. A command returns its `Status`, or None for 0."""
    try:
        # Not click's own `main`, which ends with the status of a refutation if a pipe is closed.
        with proofbook.make_context("proofbook", sys.argv[1:] if arguments is None else arguments) as context:
            return int(proofbook.invoke(context) or Status.OK)
    except click.exceptions.Exit as ended:
        return ended.exit_code
    except click.ClickException as error:
        error.show(shown := io.StringIO())
        _complain(shown.getvalue().rstrip())
        return Status.BAD_INPUT
    except (click.Abort, KeyboardInterrupt):
        _complain("Interrupted.")
        return INTERRUPTED
    except BrokenPipeError:
        # Python would try to flush the pipe again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        _complain(f"Error: {place}{error.strerror or error}")
        return Status.BAD_INPUT
    except Exception:
        _complain(traceback.format_exc() + INTERNAL_ERROR)
        return Status.INTERNAL_ERROR


def _complain(message: str) -> None:
    click.echo(printable(message), err=True)


def main() -> NoReturn:
    """The `proofbook` program."""
    prepare_libraries()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    status = [int(Status.INTERNAL_ERROR)]
    # Exit handlers run in reverse, so those of libraries and workbooks come before this one.
    atexit.register(lambda: leave_at_once(status[0]))
    status[0] = run()
    sys.exit(status[0])
