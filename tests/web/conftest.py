import json

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.page_actions import CHROMIUM_FLAGS, CHROMIUM_PATH, DESKTOP
from tests.web.server_client import TIMEOUT_SECONDS, ServerClient


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    server = ServerClient(tmp_path_factory.mktemp("tables"))
    yield server
    assert "Traceback" not in server.stop()


@pytest.fixture
def server(shared_server):
    """The server that most tests share."""
    yield shared_server
    shared_server.sockets.close()


@pytest.fixture
def own_server(tmp_path):
    """A server that a test may kill."""
    server = ServerClient(tmp_path / "牌 桌")
    yield server
    assert "Traceback" not in server.stop()


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM_PATH is None:
        pytest.skip("chromium is not on PATH")
    expect.set_options(timeout=TIMEOUT_SECONDS * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM_PATH, args=CHROMIUM_FLAGS)


@pytest.fixture
def open_page(browser):
    """A function that opens a URL in a new browser context. An uncaught error on any page fails the test."""
    contexts, errors = [], []

    def create_page(url, device=DESKTOP, locale="en", **settings):
        context = browser.new_context(**device, locale=locale, reduced_motion="reduce")
        contexts.append(context)
        context.set_default_timeout(TIMEOUT_SECONDS * 1000)
        for name, value in {"pace": "instant", "agent": "rule", "sound": False, **settings}.items():
            context.add_init_script(f"localStorage['paizhuo.{name}'] ??= {json.dumps(json.dumps(value))}")
        page = context.new_page()
        page.on("pageerror", errors.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
        page.goto(url)
        return page

    yield create_page
    for context in contexts:
        context.close()
    assert not errors
