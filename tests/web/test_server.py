import socket
import threading
from contextlib import ExitStack
from http.client import HTTPConnection

import pytest

from glueckhaus_cam import limits
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.web import dispatcher, server
from glueckhaus_cam.web.address import page_address, qr_text
from glueckhaus_cam.web.server import Server
from glueckhaus_cam.web.shell import create_shell

PATIENCE = 30
PHONES = 30
HOST = "127.0.0.1"


class Site:
    """A server with a state, a page that hangs until it is let go, and a download with no end."""

    def __init__(self, data, stack):
        self.tag = "1"
        self.let_go = threading.Event()
        self.download_dropped = threading.Event()
        self._stack = stack
        app = create_shell(data)
        app.extensions["tag"] = lambda: self.tag
        app.add_url_rule("/state", "state", lambda: self.tag)
        app.add_url_rule("/hang", "hang", lambda: str(self.let_go.wait(2 * PATIENCE)))
        app.add_url_rule("/large", "large", lambda: "x" * 1_000_000)
        app.add_url_rule("/download", "download", self._download)
        self.port = stack.enter_context(Server(app, HOST, 0)).port
        stack.callback(self.let_go.set)

    def _download(self):
        try:
            while True:
                yield b"x" * 100_000
        finally:
            self.download_dropped.set()

    def ask(self, path):
        connection = HTTPConnection(HOST, self.port, timeout=PATIENCE)
        self._stack.callback(connection.close)
        connection.request("GET", path)
        return connection

    def get(self, path):
        return self.ask(path).getresponse().read().decode()

    def send(self, raw):
        phone = self._stack.enter_context(socket.create_connection((HOST, self.port), PATIENCE))
        phone.sendall(raw)
        return phone


@pytest.fixture
def site(tmp_path, monkeypatch):
    # Longer than any test waits: nothing may pass merely because a wait ran out.
    monkeypatch.setattr(dispatcher, "HOLD_SECONDS", 600)
    monkeypatch.setattr(server, "STALLED_SECONDS", 600)
    with ExitStack() as stack:
        yield Site(tmp_path, stack)


def test_thirty_watching_phones_hold_no_thread_and_all_hear_the_news(site):
    phones = [site.ask("/state?after=1") for _ in range(PHONES)]
    assert site.get("/state") == "1"
    site.tag = "2"
    assert [phone.getresponse().read() for phone in phones] == [b"2"] * PHONES


def test_a_phone_that_missed_the_news_is_told_at_once(site):
    assert site.get("/state?after=0") == "1"


def test_a_phone_is_answered_in_the_end_even_with_no_news(site, monkeypatch):
    monkeypatch.setattr(dispatcher, "HOLD_SECONDS", 0.05)
    assert site.get("/state?after=1") == "1"


def test_open_pages_that_hang_leave_the_staff_their_own_threads(site):
    for _ in range(PHONES):
        site.ask("/hang")
    assert "Staff PIN" in site.get("/staff/sign-in")


@pytest.mark.parametrize(
    "stall",
    [
        pytest.param(b"", id="silent"),
        pytest.param(b"GET /state HTTP/1.1\r\nHo", id="half a header"),
        pytest.param(b"POST /staff/sign-in HTTP/1.1\r\nContent-Length: 99\r\n\r\npin", id="half a body"),
        pytest.param(b"GET /large HTTP/1.1\r\n\r\n" * 100, id="asks and never reads"),
    ],
)
def test_thirty_stalled_phones_starve_nobody(site, running_table):
    for _ in range(PHONES):
        site.send(running_table)
    assert "Staff PIN" in site.get("/staff/sign-in")
    assert [site.get("/state") for _ in range(20)] == ["1"] * 20


def test_a_newcomer_gets_in_when_every_connection_is_taken(site, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CONNECTIONS", 10)
    phones = [site.send(b"") for _ in range(PHONES)]
    assert site.get("/state") == "1"
    assert phones[0].recv(1) == b""


def test_a_download_that_nobody_reads_gives_its_thread_back(site, monkeypatch):
    monkeypatch.setattr(server, "STALLED_SECONDS", 0.5)
    site.ask("/download")
    assert site.download_dropped.wait(PATIENCE)


@pytest.mark.parametrize(
    ("raw", "status"),
    [
        (b"POST /api/rolls HTTP/1.1\r\nContent-Length: 999999999\r\n\r\n", b"413"),
        (b"GET / HTTP/1.1\r\nCookie: " + b"x" * limits.MAX_HEADER_BYTES, b"431"),
        (b"\x16\x03\x01 a phone that tries HTTPS\r\n\r\n", b"400"),
    ],
    ids=["body", "header", "nonsense"],
)
def test_a_huge_or_senseless_request_is_refused_unread(site, raw, status):
    assert site.send(raw).recv(100).split()[1] == status
    assert site.get("/state") == "1"


def test_a_busy_port_is_named_with_its_cure(site, tmp_path):
    with pytest.raises(BadInputError, match=f"port {site.port}: another program uses it. Choose another with --port"):
        Server(create_shell(tmp_path), HOST, site.port)


def test_a_busy_port_that_nobody_chose_gives_way_to_the_next(site, tmp_path):
    with Server(create_shell(tmp_path), HOST, site.port, or_next=True) as second:
        assert second.port > site.port


def test_closing_leaves_no_thread_and_frees_the_port(tmp_path):
    before = set(threading.enumerate())
    closed = []
    app = create_shell(tmp_path)
    app.extensions["closers"].append(lambda: closed.append(True))
    with Server(app, HOST, 0) as first:
        started = set(threading.enumerate()) - before
    for thread in started:
        thread.join(PATIENCE)
    assert started and not any(thread.is_alive() for thread in started)
    assert closed == [True]
    with Server(create_shell(tmp_path), HOST, first.port) as second:
        assert second.port == first.port


def test_an_address_is_written_as_a_browser_wants_it():
    assert page_address("table.local", 80) == "http://table.local/"
    assert page_address("::1", 8080) == "http://[::1]:8080/"


def test_the_qr_code_fits_a_small_terminal():
    lines = qr_text("http://192.168.100.100:8080/").splitlines()
    assert 10 < len(lines) < 24 and all(len(line) < 80 for line in lines)
