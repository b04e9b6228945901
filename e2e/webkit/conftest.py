import pytest

from e2e.app import App
from e2e.hosts import Host
from e2e.webkit.browser import launch
from e2e.webkit.page import Page
from oddsmith.calculators import CALCULATORS

# Pyodide calls C functions through JavaScript on an iPhone, and through wasm-gc elsewhere. It goes by the user agent.
IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_3_1 like Mac OS X) AppleWebKit/605.1.15"


@pytest.fixture(scope="session", params=[None, IPHONE], ids=["desktop", "iphone"])
def user_agent(request):
    return request.param


@pytest.fixture(scope="session")
def app(site, user_agent):
    """One browser for many tests, since the first start of Python takes longer than most of them."""
    with Host(site) as host, launch(user_agent) as driver:
        yield App(Page(driver), host.url).load("").settled()


@pytest.fixture(scope="module", params=CALCULATORS)
def name(request, app):
    """Each calculator in turn, with its page on show."""
    app.show(request.param)
    return request.param


@pytest.fixture
def newcomer(host):
    """A browser that has never seen the site."""
    with launch(IPHONE) as driver:
        yield App(Page(driver), host.url)
