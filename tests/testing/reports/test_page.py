"""The HTML report, in Chromium."""

import os
import shutil
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By

from tests.testing.common import backend, chain, cli, write

CHROMIUM, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")
pytestmark = pytest.mark.skipif(not (CHROMIUM and DRIVER), reason="needs chromium and chromedriver")

OPS = chain("$op", matrix={"op": ["Abs", "ReLU", "Tanh"], "precision": ["float32", "int8"]}, precision="$precision")
MARKUP = "<img src=x onerror=\"document.title='run'\">"


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    flags = ["headless", "disable-gpu", "disable-background-networking", "disable-component-update", "disable-sync"]
    for flag in (*flags, "disable-quic", "no-first-run", "window-size=1400,900", *["no-sandbox"] * (os.geteuid() == 0)):
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as driver:
        yield driver


def show(browser, path, recipe, file="altering.py"):
    cli("test", write(path, recipe), "--backend", backend({"RELU": "ABS"}, "TANH", file=file), "--report", "r.html")
    browser.get(Path("r.html").absolute().as_uri())


def find(browser, selector):
    return [element for element in browser.find_elements(By.CSS_SELECTOR, selector) if element.is_displayed()]


def test_a_cell_of_the_grid_opens_its_failure(browser):
    show(browser, "ops.yaml", OPS)
    grid = find(browser, ".grid")[0]
    assert [[cell.text for cell in find(row, "th, td")] for row in find(grid, "tr")] == [
        ["op", "float32", "int8"],
        ["Abs", "1 passed", "1 passed"],
        ["ReLU", "1 failed", "1 failed"],
        ["Tanh", "1 skipped", "1 skipped"],
    ]
    assert not find(browser, "aside")
    find(grid, "td.failed a")[1].click()
    parts = (find(browser, f"aside .{part}") for part in ("numbers", "command", "recipe"))
    [numbers], [command, reduce], [recipe] = parts
    assert reduce.text.startswith("chef reduce ops.yaml -k ops-ReLU-int8")
    assert "of 16 elements differ" in numbers.text
    assert command.text == "chef test ops.yaml -k ops-ReLU-int8 --backend altering.py:Altering"
    assert "precision: int8" in recipe.text and "type: ReLU" in recipe.text
    find(browser, "aside .close")[0].click()
    assert not find(browser, "aside")
    find(grid, "td.skipped a")[0].click()
    assert "it has no TANH" in find(browser, "aside")[0].text


def test_a_cause_opens_its_first_failure(browser):
    show(browser, "ops.yaml", OPS)
    [cause] = find(browser, "#causes a")
    cause.click()
    assert "-k ops-ReLU-float32" in find(browser, "aside .command")[0].text


def test_names_stay_text_and_nothing_is_loaded(browser):
    recipe = chain("ReLU")
    recipe["operands"]["t0"] = {"name": "</pre><script>document.title='run'</script>"}
    show(browser, f"{MARKUP}.yaml", recipe, file=f"{MARKUP}.py")
    find(browser, "td.failed a")[0].click()
    assert browser.title == "chef test failed"
    assert not browser.find_elements(By.CSS_SELECTOR, "img, script, link, [src], [onerror]")
    assert MARKUP in find(browser, "aside summary")[0].text
    assert "</pre><script>" in find(browser, "aside .numbers")[0].text
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0
