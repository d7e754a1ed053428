import pytest

from driving import NO_PYTHON, Reader, chromium, serving

# Most visits here are too short to repay optimising all the WebAssembly that is warm.
HOTTEST_ONLY = "--js-flags=--wasm-tiering-budget=200000000"


@pytest.fixture(scope="module")
def browser():
    with chromium(HOTTEST_ONLY) as browser:
        yield browser


@pytest.fixture(scope="module")
def address():
    with serving() as address:
        yield address


@pytest.fixture
def context(browser):
    with browser.new_context(reduced_motion="reduce") as context:
        yield context


@pytest.fixture
def newcomer(context, address):
    """A reader with a new browser profile, who has not opened the page yet."""
    reader = Reader(context, address)
    yield reader
    assert reader.problems == []


@pytest.fixture
def recording(context):
    """A tab in which Python never starts, for what the page does before it has."""
    context.add_init_script(NO_PYTHON)
    return context.new_page()


@pytest.fixture(scope="module")
def _regular(browser, address):
    with browser.new_context(reduced_motion="reduce") as context:
        yield Reader(context, address).open()


@pytest.fixture
def reader(_regular):
    """One open page for a whole module, since starting Python takes seconds."""
    yield _regular
    problems, _regular.problems[:] = list(_regular.problems), []
    assert problems == []


@pytest.fixture
def fresh(reader):
    """That page with default settings, an empty market and nothing stored."""
    # Scrolling to the buttons would bring the reforms into sight, and set them to work.
    reader.look_at("#price")
    for label in "Forget everything", "Yes, forget":
        button = reader.page.locator("#kept").get_by_role("button", name=label)
        button.dispatch_event("click")
        reader.settle()
    return reader.choose("speed", "fast")
