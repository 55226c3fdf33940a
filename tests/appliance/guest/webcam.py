"""A USB webcam in software. It speaks USB/IP to the kernel, so the real uvcvideo driver and udev serve the table.

It is plugged in for as long as it runs. It shows the film `dice`, and then each film that is named on CONTROL.
"""

import itertools
import select
import socket
import struct
import time
from collections import deque
from pathlib import Path

FILMS = Path("/kit/films")
CONTROL = "/run/webcam"
WIDTH, HEIGHT, FPS = 640, 480, 15
RESTING_FPS = 3  # Between films. Decoding frames is most of what the emulated guest does.
TORN_EVERY = 5  # After this many frames of a film comes an extra one that is cut short, as on a poor cable.

INTERVAL = 10_000_000 // FPS  # In units of 100 ns.
FRAME_BYTES, PAYLOAD_BYTES = WIDTH * HEIGHT * 2, 16384
SUBMIT, UNLINK, SUBMITTED, UNLINKED = 1, 2, 3, 4
STALLED, CANCELLED = -32, -104
GET_STATUS, GET_DESCRIPTOR = 0, 6
HIGH_SPEED = 3


def descriptor(layout, *fields):
    body = struct.pack(f"<{layout}", *fields)
    return bytes([len(body) + 1]) + body


# The descriptors of a USB Video Class 1.0 camera with one MJPEG format on a bulk endpoint.
DEVICE = descriptor("BH4B3H4B", 1, 0x200, 0xEF, 2, 1, 64, 0x1209, 1, 0x100, 0, 1, 0, 1)
TERMINALS = descriptor("3BH2B3H4B", 0x24, 2, 1, 0x201, 0, 0, 0, 0, 0, 3, 0, 0, 0)
TERMINALS += descriptor("3BH3B", 0x24, 3, 2, 0x101, 0, 1, 0)
FORMAT = descriptor("10B", 0x24, 6, 1, 1, 0, 1, 0, 0, 0, 0)
FORMAT += descriptor("4B2H4IBI", 0x24, 7, 1, 0, WIDTH, HEIGHT, 10**6, 10**8, FRAME_BYTES, INTERVAL, 1, INTERVAL)
INTERFACES = b"".join(
    [
        descriptor("7B", 0x0B, 0, 2, 0x0E, 3, 0, 1),
        descriptor("8B", 4, 0, 0, 0, 0x0E, 1, 0, 1),
        descriptor("2B2HI2B", 0x24, 1, 0x100, 13 + len(TERMINALS), 48_000_000, 1, 1) + TERMINALS,
        descriptor("8B", 4, 1, 0, 1, 0x0E, 2, 0, 0),
        descriptor("3BH8B", 0x24, 1, 1, 14 + len(FORMAT), 0x81, 0, 2, 0, 0, 0, 1, 0) + FORMAT,
        descriptor("3BHB", 5, 0x81, 2, 512, 0),
    ]
)
DESCRIPTORS = {
    0x100: DEVICE,
    0x200: descriptor("BH5B", 2, 9 + len(INTERFACES), 2, 1, 0, 0x80, 50) + INTERFACES,
    0x300: descriptor("BH", 3, 0x409),
    0x301: descriptor("B12s", 3, "Webcam".encode("utf-16-le")),
}
STREAM = struct.pack("<H2BI5H2I", 0, 1, 1, INTERVAL, 0, 0, 0, 0, 0, FRAME_BYTES, PAYLOAD_BYTES)


class UsbCamera:
    def __init__(self):
        self.link, kernels_end = socket.socketpair()
        Path("/sys/devices/platform/vhci_hcd.0/attach").write_text(f"0 {kernels_end.fileno()} 1 {HIGH_SPEED}")
        self._requests = deque()  # The driver's reads of the video endpoint that wait for data.
        self._payloads = deque()
        self._frame_bit = 0

    def show(self, *jpegs):
        """Frames that the driver is not ready for are dropped, as by a real camera."""
        for jpeg in jpegs if self._requests else ():
            self._frame_bit ^= 1
            room = PAYLOAD_BYTES - 2
            for start in range(0, len(jpeg), room):
                is_last = start + room >= len(jpeg)
                self._payloads.append(bytes([2, 0x80 | is_last << 1 | self._frame_bit]) + jpeg[start : start + room])
        self._stream()

    def serve(self):
        header = self.link.recv(48, socket.MSG_WAITALL)
        command, number, _, inward, endpoint, target, length = struct.unpack_from(">7I", header)
        if command == UNLINK:
            waiting = target in self._requests
            if waiting:
                self._requests.remove(target)
            self._payloads.clear()
            self._answer(UNLINKED, number, CANCELLED if waiting else 0)
        elif endpoint:
            self._requests.append(number)
            self._stream()
        elif not inward:
            if length:
                self.link.recv(length, socket.MSG_WAITALL)
            self._answer(SUBMITTED, number, 0, length)
        else:
            kind, request, value, interface = struct.unpack_from("<2B2H", header, 40)
            standard = {GET_STATUS: bytes(2), GET_DESCRIPTOR: DESCRIPTORS.get(value, b"")}
            content = (STREAM if (kind, interface) == (0xA1, 1) else standard.get(request, b""))[:length]
            self._answer(SUBMITTED, number, 0 if content else STALLED, len(content), content)

    def _stream(self):
        while self._requests and self._payloads:
            payload = self._payloads.popleft()
            self._answer(SUBMITTED, self._requests.popleft(), 0, len(payload), payload)

    def _answer(self, command, number, status, length=0, content=b""):
        self.link.sendall(struct.pack(">2I12xiI20x", command, number, status, length) + content)


def film(name):
    return [path.read_bytes() for path in sorted((FILMS / name).iterdir())]


def main():
    Path(CONTROL).unlink(missing_ok=True)
    control = socket.create_server(CONTROL, family=socket.AF_UNIX)
    camera, coming, asker = UsbCamera(), deque(), None
    resting = itertools.cycle(film("dice"))
    for count in itertools.count():
        due = time.monotonic() + 1 / (FPS if coming else RESTING_FPS)
        while ready := select.select([camera.link, control], [], [], max(0, due - time.monotonic()))[0]:
            if camera.link in ready:
                camera.serve()
            else:
                asker = control.accept()[0]
                frames = film(asker.recv(100).decode())
                coming, resting = deque(frames), itertools.cycle(frames[-FPS:])
        jpeg = coming.popleft() if coming else next(resting)
        camera.show(*([jpeg[: len(jpeg) // 3]] if coming and count % TORN_EVERY == 0 else []), jpeg)
        if asker and not coming:
            asker = asker.close()


def play(name):
    """Show a film on the webcam, and wait for its end."""
    with socket.socket(socket.AF_UNIX) as control:
        control.connect(CONTROL)
        control.sendall(name.encode())
        control.recv(1)


if __name__ == "__main__":
    main()
