import pytest

import lanewise
from support.browser import chromium, firefox


@pytest.fixture(scope="session", params=[chromium, firefox], ids=["chromium", "firefox"])
def browser(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("profile")) as page:
        yield page


@pytest.fixture
def page(browser):
    """A test fails if a script does, or if the page tries to load anything."""
    browser.resize(1024, 768)
    browser.prefer("light")
    yield browser
    assert browser.complaints() == []


@pytest.fixture
def show(page, tmp_path):
    """Make a report, and open it from its file."""

    def show(text, passes=None, function=None, verdicts=None, path="in.ll"):
        module, report = lanewise.parse(text, path=path), lanewise.Report()
        if passes is None:
            result = lanewise.lower(module, observe=report.observe)
        else:
            result = lanewise.run(module, passes, observe=report.observe)
        report.save(tmp_path / "out.html", result, verdicts)
        page.open(tmp_path / "out.html")
        if function:
            page.click("#functions .name", function)
        return result

    return show
