import pytest

from support.browser import chromium


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile")) as page:
        yield page


@pytest.fixture
def page(browser):
    """A test fails if a script does, or if the page tries to load anything."""
    browser.prefer("light")
    yield browser
    assert browser.complaints() == []
