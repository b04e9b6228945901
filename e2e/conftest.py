from collections import defaultdict
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import NamedTuple

import pytest
from playwright.sync_api import BrowserContext, expect, sync_playwright

pytest.register_assert_rewrite("e2e.app")

from builder.bundles import script  # noqa: E402
from builder.release import STATIC, site_files, write_site  # noqa: E402
from e2e.app import DESKTOP, PATIENCE_MS, App  # noqa: E402
from e2e.browsers import browser_name, browser_type, launch_options  # noqa: E402
from e2e.hosts import Host  # noqa: E402
from e2e.snapshots import Snapshot, unpacked_wasm  # noqa: E402

# As on a plain http address. It spares the tests that are not about offline use from installing the site.
_NO_SERVICE_WORKER = "delete Navigator.prototype.serviceWorker"
# Chromium spends a second on each new profile's address bar, which it draws as web pages. This switch replaces
# Playwright's own, so it repeats the features from that which could bear on a test.
_UNUSED_FEATURES = (
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,"
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,DialMediaRouteProvider,GlobalMediaControls,"
    "HttpsUpgrades,LensOverlay,MediaRouter,OptimizationHints,PaintHolding,ThirdPartyStoragePartitioning,Translate"
)
# V8 optimises Python's interpreter in the background, which pays off only in a page that lives longer than a test's.
_OPTIMISE_LATER = "--js-flags=--wasm-tiering-budget=1000000000"
_FIREFOX_PREFERENCES = {
    # Like V8, Firefox would optimise an interpreter that lives for only one test.
    "javascript.options.wasm_optimizingjit": False,
    # It would open its list of downloads, which takes the keyboard from later tests.
    "browser.download.alwaysOpenPanel": False,
    "browser.download.panel.shown": True,
}
_SAMPLE_STEP = 20

expect.set_options(timeout=PATIENCE_MS)


class UsedProfile(NamedTuple):
    context: BrowserContext
    host: Host
    snapshot: Snapshot


def pytest_addoption(parser):
    parser.addoption("--sample", action="store_true", help="run a sample, and the paths that differ between browsers")


def pytest_configure(config):
    config.addinivalue_line("markers", "every_browser: browsers differ here, so --sample runs every case")
    config.addinivalue_line("markers", "one_browser: slow, and the same in any browser, so --sample leaves it out")


def pytest_collection_modifyitems(config, items):
    if config.getoption("sample", default=False):
        sample = list(_sample(items))
        config.hook.pytest_deselected(items=[item for item in items if item not in sample])
        items[:] = sample


def _sample(items):
    """Those marked, and each test that shares the running page, with its first case and every twentieth after that."""
    places = defaultdict(count)
    for item in items:
        is_due = next(places[item.function]) % _SAMPLE_STEP == 0
        is_quick = {"host", "returning"}.isdisjoint(item.fixturenames) and not item.get_closest_marker("one_browser")
        if item.get_closest_marker("every_browser") or (is_due and is_quick):
            yield item


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    write_site(site_files(), folder)
    return folder


@pytest.fixture(scope="session")
def other_site(tmp_path_factory):
    """Another release, whose worker has the faults in faults.js."""
    worker = Path(__file__).with_name("faults.js").read_bytes() + script(STATIC / "js/worker.js")
    folder = tmp_path_factory.mktemp("other")
    write_site(site_files(extra={"js/worker.js": worker}), folder)
    return folder


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as driver:
        yield driver


@pytest.fixture(scope="session")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="session")
def launching(playwright):
    switches = [_UNUSED_FEATURES, _OPTIMISE_LATER] if browser_name() == "chromium" else []
    return launch_options(playwright) | {"args": switches, "firefox_user_prefs": _FIREFOX_PREFERENCES}


@pytest.fixture(scope="session")
def browser(playwright, launching, downloads):
    with browser_type(playwright).launch(downloads_path=downloads, **launching) as launched:
        yield launched


def _app(page, url, *, installs=False):
    if not installs:
        page.add_init_script(_NO_SERVICE_WORKER)
    return App(page, url)


@pytest.fixture(scope="session")
def running(browser, site, snapshot):
    # Unlike Chromium itself, its shell lets no page write to the clipboard unasked.
    permissions = ["clipboard-write"] if browser_name() == "chromium" else None
    with Host(site) as host, browser.new_context(permissions=permissions) as context:
        page = context.new_page()
        snapshot.give_to(page, host)
        yield _app(page, host.url).load("save/").settled()


@pytest.fixture(scope="session")
def used_profile(browser, site):
    """A browser profile that has started Python once, its host, and the snapshot that the start left."""
    with Host(site) as host, browser.new_context() as context:
        # For every tab that a test opens, since one offline copy would hide the host's faults from all later tests.
        context.add_init_script(_NO_SERVICE_WORKER)
        first = App(context.new_page(), host.url).load("")
        taken = Snapshot.taken_from(first, host)
        unpacked_wasm(first)
        first.page.close()
        yield UsedProfile(context, host, taken)


@pytest.fixture(scope="session")
def snapshot(used_profile):
    return used_profile.snapshot


@pytest.fixture
def returning(used_profile):
    """A new tab that remembers no inputs. It starts sooner than a `visitor`. Its profile's clock is shared."""
    context, host, _ = used_profile
    page = context.new_page()
    page.goto(f"{host.origin}/blank")
    page.evaluate("localStorage.clear()")
    yield App(page, host.url)
    for each in context.pages:
        each.close()
    host.mend()
    host.released.clear()


@pytest.fixture
def app(running):
    """One page for many tests, since starting Python takes longer than most of them."""
    running.page.bring_to_front()
    running.page.set_viewport_size(DESKTOP)
    # One failure that leaves the site must not fail every later test.
    if not running.page.locator("#page").count():
        running.load("save/").settled()
    running.follow("")
    running.page.evaluate("document.querySelector('#notices').replaceChildren()")
    yield running
    running.was_clean()


@pytest.fixture
def host(site):
    with Host(site) as started:
        yield started


@pytest.fixture
def visitor(browser, host, request):
    """Makes a page in a new browser profile, which holds nothing but Python's snapshot, or if `cold` not even that."""
    with ExitStack() as contexts:

        def visit(*, installs=False, cold=False, **options):
            page = contexts.enter_context(browser.new_context(**options)).new_page()
            if not cold:
                request.getfixturevalue("snapshot").give_to(page, host)
            return _app(page, host.url, installs=installs)

        yield visit


@pytest.fixture
def restart(playwright, launching, host, tmp_path):
    """Starts a browser of its own, each time with the same profile."""

    @contextmanager
    def start():
        with browser_type(playwright).launch_persistent_context(tmp_path, **launching) as context:
            yield App(context.new_page(), host.url)

    return start


@pytest.fixture
def faulty(visitor, host, other_site):
    host.root = other_site
    return visitor().load("dice/").settled()
