"""A real server for the tests, and ways to sign in to it."""

from contextlib import contextmanager

from glueckhaus_cam.web.pin import staff_pin
from glueckhaus_cam.web.server import Server


@contextmanager
def serving(app):
    with Server(app, "127.0.0.1", 0) as server:
        yield server.address.rstrip("/")


def sign_in(page, url, data):
    """Give the page's browser the staff cookie, without leaving the page."""
    answer = page.request.post(f"{url}/staff/sign-in", form={"pin": staff_pin(data)}, max_redirects=0)
    assert answer.status == 303


def signed_in_client(app, data):
    client = app.test_client()
    assert client.post("/staff/sign-in", data={"pin": staff_pin(data)}).status_code == 303
    return client
