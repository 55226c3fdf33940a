import logging
import random
import socket
import threading
from contextlib import ExitStack, closing
from http.client import HTTPConnection, IncompleteRead, parse_headers

import ifaddr
import pytest

from glueckhaus_cam import limits
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.web import address, handler, waiting
from glueckhaus_cam.web.address import page_address, qr_text
from glueckhaus_cam.web.app import create_base_app
from glueckhaus_cam.web.pin import staff_pin
from glueckhaus_cam.web.server import Server
from glueckhaus_cam.web.uploads import save_upload, takes_upload
from tests.web.serving import signed_in_client

PATIENCE = 30
PHONES = 30
HOST = "127.0.0.1"
UPLOAD_BYTES = 5_000_000


class Site:
    """A server with a state, a page that hangs until it is let go, and a download with no end."""

    def __init__(self, data, stack):
        self.tag = "1"
        self.let_go = threading.Event()
        self.download_dropped = threading.Event()
        self._stack = stack
        app = create_base_app(data)
        app.extensions["tag"] = lambda: self.tag
        app.add_url_rule("/state", "state", lambda: self.tag)
        app.add_url_rule("/hang", "hang", lambda: str(self.let_go.wait(2 * PATIENCE)))
        app.add_url_rule("/large", "large", lambda: "x" * 1_000_000)
        app.add_url_rule("/download", "download", self._download)
        app.add_url_rule("/broken", "broken", lambda: (b"x" * (1 // left) for left in (1, 0)))
        receive = takes_upload(UPLOAD_BYTES)(lambda: save_upload(data / "upload") or {})
        app.add_url_rule("/staff/api/upload", "upload", receive, methods=["POST"])
        self.server = stack.enter_context(Server(app, HOST, 0))
        self.port = self.server.port
        self.cookie = signed_in_client(app, data).get("/state").request.headers["Cookie"]
        stack.callback(self.let_go.set)

    def _download(self):
        try:
            while True:
                yield b"x" * 100_000
        finally:
            self.download_dropped.set()

    def ask(self, path):
        phone = HTTPConnection(HOST, self.port, timeout=PATIENCE)
        self._stack.callback(phone.close)
        phone.request("GET", path)
        return phone

    def get(self, path):
        return self.ask(path).getresponse().read().decode()

    def send(self, raw):
        phone = self._stack.enter_context(socket.create_connection((HOST, self.port), PATIENCE))
        phone.sendall(raw)
        return phone


@pytest.fixture
def site(tmp_path, monkeypatch):
    # Longer than any test waits: nothing may pass merely because a wait ran out.
    monkeypatch.setattr(waiting, "HOLD_SECONDS", 600)
    monkeypatch.setattr(handler, "STALLED_SECONDS", 600)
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
    monkeypatch.setattr(waiting, "HOLD_SECONDS", 0.05)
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
        pytest.param(b"POST /staff/sign-in HTTP/1.1\r\nHost: t\r\nContent-Length: 99\r\n\r\npin", id="half a body"),
        pytest.param(b"GET /large HTTP/1.1\r\nHost: t\r\n\r\n" * 100, id="asks and never reads"),
    ],
)
def test_thirty_stalled_phones_starve_nobody(site, stall):
    for _ in range(PHONES):
        site.send(stall)
    assert "Staff PIN" in site.get("/staff/sign-in")
    assert [site.get("/state") for _ in range(20)] == ["1"] * 20


def test_pipelined_requests_are_all_answered_in_order(site):
    paths = [b"/state", b"/large", b"/static/art/pig.svg", b"/nowhere", b"/state"]
    answers = site.send(b"".join(b"GET %s HTTP/1.1\r\nHost: t\r\n\r\n" % path for path in paths)).makefile("rb")
    statuses, bodies = [], []
    for _ in paths:
        statuses.append(int(answers.readline().split()[1]))
        bodies.append(answers.read(int(parse_headers(answers)["Content-Length"])))
    assert statuses == [200, 200, 200, 404, 200]
    assert (bodies[0], len(bodies[1]), bodies[4]) == (b"1", 1_000_000, b"1")


def test_phones_that_leave_with_requests_in_the_pipeline_are_no_error(site, caplog):
    for _ in range(PHONES):
        with site.send(b"GET /large HTTP/1.1\r\nHost: t\r\n\r\n" * 20) as phone:
            phone.recv(1)
    assert site.get("/state") == "1"
    assert [record.message for record in caplog.records if record.levelno >= logging.ERROR] == []


def test_a_body_may_come_in_chunks(site, tmp_path):
    phone = HTTPConnection(HOST, site.port, timeout=PATIENCE)
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    phone.request("POST", "/staff/sign-in", iter([b"pin=", staff_pin(tmp_path).encode()]), form)
    assert phone.getresponse().status == 303
    phone.close()


def test_a_download_that_is_broken_off_gives_its_thread_back(site):
    phone = site.ask("/download")
    download = phone.getresponse()
    assert download.read(300_000) == b"x" * 300_000
    download.close()
    phone.close()
    assert site.download_dropped.wait(PATIENCE)


def test_a_newcomer_gets_in_when_every_connection_is_taken(site, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CONNECTIONS", 10)
    phones = [site.send(b"") for _ in range(PHONES)]
    assert site.get("/state") == "1"
    assert phones[0].recv(1) == b""


def test_a_download_that_nobody_reads_gives_its_thread_back(site, monkeypatch):
    monkeypatch.setattr(handler, "STALLED_SECONDS", 0.5)
    site.ask("/download")
    assert site.download_dropped.wait(PATIENCE)


@pytest.mark.parametrize(
    ("raw", "status"),
    [
        (b"POST /staff/sign-in HTTP/1.1\r\nHost: t\r\nContent-Length: 999999999\r\n\r\n", b"413"),
        (b"GET / HTTP/1.1\r\nHost: t\r\nCookie: " + b"x" * limits.MAX_HEADER_BYTES + b"\r\n\r\n", b"431"),
        (b"\x16\x03\x01 a phone that tries HTTPS\r\n\r\n", b"400"),
    ],
    ids=["body", "header", "nonsense"],
)
def test_a_huge_or_senseless_request_is_refused_unread(site, raw, status):
    assert site.send(raw).recv(100).split()[1] == status
    assert site.get("/state") == "1"


def test_an_upload_arrives_whole_and_leaves_no_other_file(site, tmp_path):
    content, before = random.Random(1).randbytes(UPLOAD_BYTES), set(tmp_path.iterdir())
    with closing(HTTPConnection(HOST, site.port, timeout=PATIENCE)) as phone:
        phone.request("POST", "/staff/api/upload", content, {"Cookie": site.cookie})
        assert phone.getresponse().status == 200
    assert set(tmp_path.iterdir()) - before == {tmp_path / "upload"}
    assert (tmp_path / "upload").read_bytes() == content


@pytest.mark.parametrize(
    ("headers", "size", "status"),
    [
        ("Cookie: none", UPLOAD_BYTES, b"401"),
        ("Cookie: {cookie}", UPLOAD_BYTES + 1, b"413"),
        ("Cookie: {cookie}\r\nOrigin: http://example.org", UPLOAD_BYTES, b"403"),
    ],
)
def test_an_upload_is_refused_before_its_first_byte(site, headers, size, status):
    head = f"POST /staff/api/upload HTTP/1.1\r\nHost: t\r\n{headers}\r\nContent-Length: {size}\r\n\r\n"
    assert site.send(head.format(cookie=site.cookie).encode()).recv(100).split()[1] == status


def test_an_upload_never_takes_the_last_room_on_the_disk(site, monkeypatch):
    monkeypatch.setattr(limits, "ROOM_BESIDE_UPLOADS_BYTES", 10**18)
    head = f"POST /staff/api/upload HTTP/1.1\r\nHost: t\r\nCookie: {site.cookie}\r\nContent-Length: 999999\r\n\r\n"
    assert site.send(head.encode()).recv(100).split()[1] == b"413"


def test_stalled_uploads_hold_no_thread(site):
    head = f"POST /staff/api/upload HTTP/1.1\r\nHost: t\r\nCookie: {site.cookie}\r\nContent-Length: 999999\r\n\r\n"
    for _ in range(PHONES):
        site.send(head.encode() + b"x" * 100_000)
    assert "Staff PIN" in site.get("/staff/sign-in")


def test_a_download_that_fails_halfway_does_not_look_whole(site):
    with pytest.raises(IncompleteRead):
        site.get("/broken")


def test_a_server_that_moves_drops_its_phones_and_keeps_its_port(site):
    phone = site.ask("/state")
    phone.getresponse().read()
    site.server.move_to(HOST)
    assert phone.sock.recv(1) == b""
    assert site.get("/state") == "1"


def test_a_busy_port_is_named_with_its_cure(site, tmp_path):
    with pytest.raises(BadInputError, match=f"port {site.port}: another program uses it. Choose another with --port"):
        Server(create_base_app(tmp_path), HOST, site.port)


def test_a_busy_port_that_nobody_chose_gives_way_to_the_next(site, tmp_path):
    with Server(create_base_app(tmp_path), HOST, site.port, or_next=True) as second:
        assert second.port > site.port


def test_closing_leaves_no_thread_and_frees_the_port(tmp_path):
    before = set(threading.enumerate())
    closed = []
    app = create_base_app(tmp_path)
    app.extensions["closers"].append(lambda: closed.append(True))
    with Server(app, HOST, 0) as first:
        with closing(HTTPConnection(HOST, first.port)) as phone:
            phone.request("GET", "/staff/sign-in")
            phone.getresponse().read()
        started = set(threading.enumerate()) - before
    for thread in started:
        thread.join(PATIENCE)
    assert started and not any(thread.is_alive() for thread in started)
    assert closed == [True]
    with Server(create_base_app(tmp_path), HOST, first.port) as second:
        assert second.port == first.port


def test_an_address_is_written_as_a_browser_wants_it():
    assert page_address("table.local", 80) == "http://table.local/"
    assert page_address("::1", 8080) == "http://[::1]:8080/"


@pytest.mark.parametrize(
    ("interfaces", "wanted"),
    [
        ({"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "169.254.3.4", "wlan0": "192.168.1.7"}, "192.168.1.7"),
        ({"lo": "127.0.0.1", "eth0": "192.168.1.7", "wlan0": "10.42.0.1"}, "10.42.0.1"),
        ({"lo": "127.0.0.1", "eth0": ("fe80::1", 0, 2)}, "127.0.0.1"),
        ({}, "127.0.0.1"),
    ],
)
def test_our_own_address_is_the_one_that_a_phone_can_reach(monkeypatch, interfaces, wanted):
    adapters = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in interfaces.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert page_address(address.EVERY_INTERFACE, 80) == f"http://{wanted}/"


def test_the_qr_code_fits_a_small_terminal():
    lines = qr_text("http://192.168.100.100:8080/").splitlines()
    assert 10 < len(lines) < 24 and all(len(line) < 80 for line in lines)
