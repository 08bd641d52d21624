"""The `chef` command."""

import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from chef import files
from chef.cli.options import max_tensor_bytes
from chef.cli.reporting import plain_messages

_COMMANDS = (
    "build",
    "recover",
    "run",
    "optimize",
    "test",
    "fuzz",
    "reduce",
    "fixture",
    "show",
    "diff",
    "extract",
    "ops",
)


class _Commands(click.Group):
    """Imports a command when it is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _COMMANDS and cmd_name not in self.commands:
            command = import_module(f"chef.cli.commands.{cmd_name}").command
            self.add_command(command if cmd_name == "ops" else max_tensor_bytes(command), cmd_name)
        return self.commands.get(cmd_name)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with plain_messages():  # --help and --version print here
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with plain_messages(), files.mapping():
            return super().invoke(ctx)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@click.version_option(package_name="tflite-chef", prog_name="chef")
def main() -> None:
    """Build TFLite test models from short recipes, recover recipes from models, and get their exact answers.

    \b
    Example:
      chef build conv.yaml
      chef run conv.tflite
    """
    if isinstance(sys.stdout, io.TextIOWrapper):  # a tensor's name may be any bytes
        sys.stdout.reconfigure(errors="backslashreplace")
    if click.get_current_context().invoked_subcommand in ("build", "fixture", "test", "fuzz", "reduce"):
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # starting its threads takes longer than most cases
