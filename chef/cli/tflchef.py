"""The three commands of Samsung ONE's tflchef, with their arguments and exit codes."""

import sys
from pathlib import Path

from chef import api, file_kinds, files
from chef.cli.reporting import plain_messages
from chef.recipe import writing
from chef.recipe.contents.source import Source
from chef.recipe.syntax.reading import read_protobuf_text
from chef.recipe.syntax.suffixes import RECIPE

_FAILURE = 255


def from_stdin() -> None:
    with plain_messages(_FAILURE), files.mapping():
        model = api.build(read_protobuf_text(Source.read("<stdin>", sys.stdin.buffer), Path.cwd()))
        sys.stdout.buffer.write(bytes(model))


def from_file() -> None:
    recipe, model = _two_paths("tflchef-file", "RECIPE", "TFLITE", "Build a model from a recipe in protobuf text.")
    with plain_messages(_FAILURE), files.mapping():
        with files.reporting("read", recipe), recipe.open("rb") as file:
            source = Source.read(str(recipe), file)
        api.build(read_protobuf_text(source, recipe.absolute().parent)).save(model)


def reverse() -> None:
    model, recipe = _two_paths("tflchef-reverse", "TFLITE", "RECIPE", "Write a model's recipe, with its weights in it.")
    with plain_messages(_FAILURE):
        file_kinds.require_replaceable(recipe, RECIPE)
        files.write(recipe, [writing.whole_text(api.recover(api.load(model, mmap=True)), "text")])


def _two_paths(command: str, first: str, second: str, purpose: str) -> tuple[Path, Path]:
    arguments = sys.argv[1:]
    asked = "-h" in arguments or "--help" in arguments
    if asked or len(arguments) != 2 or any(argument.startswith("-") for argument in arguments):
        example = f"{command} test.{first.lower()} test.{second.lower()}"
        with plain_messages(_FAILURE):
            print(f"Usage: {command} {first} {second}\n\n{purpose}\n\nExample:\n  {example}")
        sys.exit(0 if asked else _FAILURE)
    return Path(arguments[0]), Path(arguments[1])
