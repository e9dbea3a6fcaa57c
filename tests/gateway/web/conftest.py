"""A module's tests share one Chromium: `pytestmark = pytest.mark.asyncio(loop_scope="module")`."""

import pytest_asyncio

from tests.gateway.transports.webrtc.browser import launched, tab


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    async with launched() as browser:
        yield browser


@pytest_asyncio.fixture(loop_scope="module")
async def page(browser):
    """It refuses the microphone."""
    async with tab(browser) as page:
        yield page
