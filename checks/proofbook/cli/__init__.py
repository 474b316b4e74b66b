"""The command line. Each file in `commands/` defines a `command`, and is imported only when it is run."""

from __future__ import annotations

import io
import os
import sys
import traceback
from importlib import import_module
from pkgutil import iter_modules
from typing import NoReturn

import click

from proofbook.cli import commands
from proofbook.cli.status import INTERNAL_ERROR, Status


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
        # Without this, click on Windows would expand the * in a claim as a file pattern.
        status = proofbook.main(arguments, "proofbook", standalone_mode=False, windows_expand_args=False)
        return int(status or Status.OK)
    except click.ClickException as error:
        error.show()
        return Status.BAD_INPUT
    except (click.Abort, KeyboardInterrupt):
        click.echo("Interrupted.", err=True)
        return 130
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        click.echo(f"Error: {place}{error.strerror or error}", err=True)
        return Status.BAD_INPUT
    except Exception:
        traceback.print_exc()
        click.echo(INTERNAL_ERROR, err=True)
        return Status.INTERNAL_ERROR


def main() -> NoReturn:
    # With python-flint installed, sympy switches to ground types in which it has bugs.
    os.environ.setdefault("SYMPY_GROUND_TYPES", "python")
    # Workers are processes, so threads within each would only compete.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    sys.exit(run())
