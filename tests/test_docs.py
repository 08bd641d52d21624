"""Runs the examples of the README and of every page in docs/, in order, in an empty folder.

A fenced block whose first line is the comment `# NAME.EXT` is saved as that file. In a `console` block, each `$` line
is run: it must exit with 0, or as its `# exit N` says, and print the lines shown under it, where `...` stands for
anything. Other `python` blocks are executed, and other `yaml` blocks must be YAML. The rest are only shown.
"""

import os
import re
import subprocess
import sys
import warnings
from pathlib import Path

import pytest
import yaml

import chef

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


@pytest.fixture
def as_a_reader(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("COLUMNS", "")  # pytest imports readline, which sets it, and `chef show` would fit its tables
    monkeypatch.syspath_prepend(tmp_path)


def run_console(block):
    for command, shown in re.findall(r"(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block):
        status = re.search(r"# exit (\d+)$", command)
        done = subprocess.run(["bash", "-c", command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        assert done.returncode == (int(status[1]) if status else 0), f"{command}\n{done.stdout}"
        rest = re.sub(r"(?m) +$", "", done.stdout)
        for piece in filter(None, (piece.strip() for line in shown.splitlines() for piece in line.split("..."))):
            assert piece in rest, f"{command}\nshould print: {piece}\nand printed:\n{done.stdout}"
            rest = rest.split(piece, 1)[1]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
@pytest.mark.thorough
def test_examples(page, as_a_reader):
    names = {"__name__": "example"}
    for language, block in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", page.read_text("utf-8")):
        if file := re.match(r"(?:#|//) ([\w./-]+\.\w+)\n", block):
            Path(file[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(file[1]).write_text(block, "utf-8")
        elif language == "console":
            run_console(block)
        elif language == "python":
            with warnings.catch_warnings():
                warnings.simplefilter("error", chef.ChefWarning)
                exec(compile(block, page.name, "exec"), names)
        elif language == "yaml":
            assert yaml.safe_load(block)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?ms)^```.*?^```|`[^`\n]*`", "", page.read_text("utf-8"))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if page.relative_to(ROOT).as_posix() not in readme] == []


def test_the_two_lines_make_git_diff_show_recipes(as_a_reader):
    [lines] = re.findall(r"```sh\n(echo .*\n.*textconv.*)\n```", (ROOT / "docs/real-models.md").read_text("utf-8"))
    for op in ("Abs", "Neg"):
        recipe = {"operands": {"x": {"shape": [2]}}, "operations": [{"type": op, "input": "x", "output": "y"}]}
        chef.build(recipe).save(f"{op}.tflite")
    script = f"git init -q\n{lines}\ngit add Abs.tflite\ncp Neg.tflite Abs.tflite\ngit diff --no-color --no-ext-diff"
    shown = subprocess.run(["bash", "-ec", script], capture_output=True, text=True, check=True).stdout
    assert re.findall(r"(?m)^([-+]) .*type: (\w+)", shown) == [("-", "Abs"), ("+", "Neg")]
