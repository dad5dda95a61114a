import functools
import os
import shutil
import tempfile

import pytest
from support import LAST_SANDBOX, make_exercise

from grader.exercise.locate import locate
from grader.golden import current_suite


def pytest_configure(config):
    """The tests neither read nor fill the cache of whoever runs them."""
    folder = tempfile.mkdtemp(prefix="grader-tests-")
    os.environ["XDG_CACHE_HOME"] = folder
    os.environ.pop("GITHUB_STEP_SUMMARY", None)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Hundreds of commands would each compile us.
    config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))
    config.add_cleanup(LAST_SANDBOX.close)


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since many tests wait for a sleep, a server or a browser."""
    return (yield) + 1


@pytest.fixture(scope="session")
def nim():
    return current_suite(locate("nim-tree"))


@pytest.fixture(scope="session")
def nim_sandbox(nim):
    with nim.sandbox() as sandbox:
        yield sandbox


@pytest.fixture
def exercise(tmp_path):
    """Writes an exercise, and gives an object that grades source text against it."""
    made = []

    def make(yaml, solution, **files):
        made.append(make_exercise(tmp_path / f"exercise{len(made)}", yaml, solution, **files))
        return made[-1]

    return make


@pytest.fixture(scope="session")
def shared_exercise(tmp_path_factory):
    """Like `exercise`, but each is built once. It is for tests that change none of its files."""

    @functools.cache
    def make(yaml, solution, **files):
        return make_exercise(tmp_path_factory.mktemp("shared"), yaml, solution, **files)

    return make


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def window(browser):
    """A browser profile of its own."""
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        yield context
