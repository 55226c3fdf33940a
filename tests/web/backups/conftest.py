from tests.web.browser import chromium, visit  # noqa: F401
