"""The whole table, wired as `play` wires it, on a simulated clock and on plugs that can be pulled."""

import json
import os
import queue
import sys
import threading
import time
import urllib.request
from collections import deque
from contextlib import ExitStack, closing
from datetime import datetime
from pathlib import Path
from typing import Any

from gpiozero.pins.mock import MockFactory, MockPin

from benchmarks.fake_picamera import STAND_IN_FOLDER, FakePicamera
from glueckhaus_cam.app.camera_link import CameraLink
from glueckhaus_cam.app.wiring import TURN_SECONDS
from glueckhaus_cam.camera import messages
from glueckhaus_cam.camera.source import Source
from glueckhaus_cam.devices.audio_output import Playback, SilentCard
from glueckhaus_cam.devices.buttons import SHORTEST_PRESS_SECONDS
from glueckhaus_cam.devices.devices import Machine, open_devices_on
from glueckhaus_cam.errors import DeviceError
from glueckhaus_cam.logbook import Clock, Logbook
from glueckhaus_cam.settings import prepare_settings
from glueckhaus_cam.setup.runner import SetupRunner
from glueckhaus_cam.speech.wav import Samples
from glueckhaus_cam.table.commands import Stop
from glueckhaus_cam.table.events import Json
from glueckhaus_cam.table.table import Table
from glueckhaus_cam.web.app import create_app
from glueckhaus_cam.web.pin import staff_pin
from glueckhaus_cam.web.server import Server

PATIENCE_SECONDS = 120  # Real ones, for a machine that is busy with other work.
OPENING_HOUR = 9


class Plugs:
    """A sound card and a pin header. Each fails while its name is in `pulled`."""

    name = "the fair's speaker"

    def __init__(self) -> None:
        self.pulled: set[str] = set()
        self.sounds: deque[float] = deque(maxlen=20)  # When the latest began, by perf_counter.
        pulled = self.pulled

        class Pin(MockPin):
            def _set_state(self, value: bool) -> None:
                if "lights" in pulled:
                    raise OSError("The lights are unplugged")
                super()._set_state(value)
                self.clear_states()  # MockPin would remember every blink.

        self.header = MockFactory(revision="c03111", pin_class=Pin)

    def start(self, samples: Samples) -> Playback:
        if "speaker" in self.pulled:
            raise DeviceError("The speaker is unplugged.")
        self.sounds.append(time.perf_counter())
        return SilentCard()


class Phone:
    def __init__(self, port: int) -> None:
        self._address = f"http://127.0.0.1:{port}"
        self._browser = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
        )

    def open(self, path: str, body: bytes | None = None, headers: dict[str, str] | None = None) -> bytes:
        request = urllib.request.Request(self._address + path, body, headers or {})
        with self._browser.open(request, timeout=PATIENCE_SECONDS) as answer:
            return answer.read()

    def post(self, path: str, **fields: object) -> Any:
        fields["seen"] = json.loads(self.open("/api/state"))["revision"]
        return json.loads(self.open(path, json.dumps(fields).encode(), {"Content-Type": "application/json"}))


class OverheardTable(Table):
    """Tells the benchmark what the camera has reported."""

    sightings: queue.SimpleQueue[messages.Sighting]

    def see(self, event: messages.Sighting | messages.CameraHealth) -> None:
        super().see(event)
        if isinstance(event, messages.Sighting):
            self.sightings.put(event)


class FairTable:
    def __init__(self, data: Path, stack: ExitStack) -> None:
        self.data = data
        self.seconds = 0.0  # Since the fair opened.
        self.lines: queue.SimpleQueue[Json] = queue.SimpleQueue()
        self.plugs = Plugs()
        self.picamera = stack.enter_context(closing(FakePicamera()))
        os.environ.update(self.picamera.variables)
        sys.path.insert(0, STAND_IN_FOLDER)

        opened = datetime.now().replace(hour=OPENING_HOUR, minute=0).timestamp()
        logbook = stack.enter_context(Logbook(data, Clock("fair", lambda: self.seconds, lambda: opened + self.seconds)))
        self.settings, _ = prepare_settings(data)
        machine = Machine(lambda: [self.plugs], power_off=lambda: None, open_header=lambda: self.plugs.header)
        devices = stack.enter_context(open_devices_on(machine, self.settings))
        self.table = OverheardTable(
            data,
            self.settings,
            logbook,
            devices,
            lambda: self.seconds,
            lambda event, _: self.lines.put(event.as_json()),
        )
        self.table.sightings = queue.SimpleQueue()
        link = CameraLink(self.table, Source.parse("picamera"), None)
        self.camera = stack.enter_context(closing(link.camera))
        self.runner = stack.enter_context(closing(SetupRunner(self.camera, data, devices, lambda state: None)))
        app = create_app(self.table, data, self.runner, self.camera.live_view)
        self.phone = Phone(stack.enter_context(Server(app, "127.0.0.1", 0)).port)
        self.table.attach(self.camera, True, self.runner)
        link.start()
        self.table.open(None)
        writer = threading.Thread(target=self._work, name="table")
        writer.start()
        stack.callback(writer.join)
        stack.callback(self.table.submit, Stop())
        self.phone.open("/staff/sign-in", f"pin={staff_pin(data)}".encode())

    def press(self, button: int) -> None:
        pin = self.plugs.header.pin(self.settings.pins.buttons[button - 1])
        pin.drive_low()
        time.sleep(2 * SHORTEST_PRESS_SECONDS)
        pin.drive_high()

    def _work(self) -> None:
        while not self.table.stopped:
            self.table.step(TURN_SECONDS)
