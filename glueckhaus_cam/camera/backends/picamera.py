"""A Raspberry Pi camera on its ribbon cable, through picamera2."""

import time
from typing import Any

from glueckhaus_cam.camera.backends.base import FIRST_FRAME_SECONDS, FRAME_SECONDS, Camera, CameraBusyError, Shot
from glueckhaus_cam.camera.backends.profile import profile_for_sensor, profiles
from glueckhaus_cam.errors import DeviceError

MANUAL = 0  # libcamera's AfModeEnum.Manual. Autofocus would chase hands, and can stay blurred after one.
FLICKER_MANUAL = 1  # libcamera's AeFlickerModeEnum.Manual.
LENS_POSITIONS = tuple(halves / 2 for halves in range(2, 17))  # In dioptres: from a metre to 12.5 cm.
USUAL_LENS_POSITION = 2.5  # 40 cm, the height of a usual stand. The camera's own default is a metre.
BUFFERS = 4  # The default of six only costs memory: no frame waits its turn.
UNKNOWN_SENSOR_WIDTH = 1024  # Pixels across a frame from a sensor that has no profile.

RESEAT = "Power off, reseat the ribbon cable, then run: glueckhaus-cam doctor"


class NoPiCameraError(DeviceError):
    """There is no ribbon camera, or no picamera2 to look for one."""


class PiCameraImportError(DeviceError):
    """picamera2 is installed, but broken."""


class PiCamera(Camera):
    """The first ribbon camera, set to its whole view, a fixed focus and automatic exposure."""

    def __init__(self, profile: str = "auto", mains_hertz: int = 0) -> None:
        self._camera, model = _open()
        self._has_sent = False
        try:
            self._configure(model, profile)
            if "LensPosition" in self._camera.camera_controls:
                self.lens_positions = LENS_POSITIONS
            self.set_focus(None)  # Only now: configuring discards earlier controls.
            if mains_hertz:
                self._set(AeFlickerMode=FLICKER_MANUAL, AeFlickerPeriod=1_000_000 // (2 * mains_hertz))
            self._camera.start()
        except (RuntimeError, OSError) as error:
            self.close()
            raise DeviceError(f"The camera would not start ({error}). Check its profile in the settings.") from error

    def read(self) -> Shot:
        try:
            # With no wait given, a loose cable blocks this for ever. picamera2 keeps only the newest frame.
            frame = self._camera.capture_array("main", wait=FRAME_SECONDS if self._has_sent else FIRST_FRAME_SECONDS)
        except TimeoutError:
            raise DeviceError(f"The camera has stopped sending pictures. {RESEAT}") from None
        self._has_sent = True
        return Shot(frame, time.monotonic())

    def set_focus(self, position: float | None) -> None:
        self._set(AfMode=MANUAL, LensPosition=USUAL_LENS_POSITION if position is None else position)

    def compensate(self, stops: float) -> None:
        self._set(ExposureValue=stops)
        self.stops = stops

    def close(self) -> None:
        self._camera.cancel_all_and_flush()  # Or stopping would queue behind a capture that never ends.
        self._camera.close()

    def _configure(self, model: str, profile_name: str) -> None:
        profile = profile_for_sensor(model) if profile_name == "auto" else profiles()[profile_name]
        if profile and profile.sensor_size:
            self.name, size = profile.title, profile.size
            sensor = {"output_size": profile.sensor_size, "bit_depth": profile.bit_depth}
        else:
            mode = _whole_view(self._camera.sensor_modes)
            width, height = mode["size"]
            self.name, size = model, (UNKNOWN_SENSOR_WIDTH, UNKNOWN_SENSOR_WIDTH * height // width // 2 * 2)
            sensor = {"output_size": mode["size"], "bit_depth": mode["bit_depth"]}
        main = {"size": size, "format": "RGB888"}  # Despite its name, this is OpenCV's blue, green, red.
        self._camera.configure(self._camera.create_video_configuration(main=main, sensor=sensor, buffer_count=BUFFERS))

    def _set(self, **controls: float) -> None:
        """A control that the camera does not advertise would raise an error."""
        advertised = self._camera.camera_controls
        self._camera.set_controls({name: value for name, value in controls.items() if name in advertised})


def has_ribbon_camera() -> bool:
    try:
        return any(map(_is_ribbon, _import_picamera().global_camera_info()))
    except DeviceError:
        return False


def _is_ribbon(info: dict[str, Any]) -> bool:
    """libcamera lists webcams too, but gives them the wrong colours and no controls."""
    return "usb" not in info["Id"].lower()


def _open() -> tuple[Any, str]:
    """The first ribbon camera, and its sensor's name."""
    picamera = _import_picamera()
    listed = picamera.global_camera_info()
    found = list(filter(_is_ribbon, listed))
    if not found:
        raise NoPiCameraError(f"No camera found. {RESEAT}")
    try:
        return picamera(listed.index(found[0])), found[0]["Model"]  # It wants the place in its list, not "Num".
    except RuntimeError as error:
        reason = str(error.__cause__ or error.__context__ or error)  # Its own words are the same for every failure.
        if "busy" in reason.lower():
            raise CameraBusyError from error
        raise DeviceError(f"The camera will not open ({reason}). Switch the table off and on again.") from error


def _import_picamera() -> Any:
    try:
        from picamera2 import Picamera2
    except Exception as error:  # A numpy that does not match raises ValueError, not ImportError.
        absent = isinstance(error, ModuleNotFoundError) and error.name in ("picamera2", "libcamera")
        kind = NoPiCameraError if absent else PiCameraImportError
        raise kind(
            f"picamera2 cannot be imported ({type(error).__name__}: {error}). "
            "Take python3-picamera2, numpy and OpenCV from apt, not from pip."
        ) from error
    return Picamera2


def _whole_view(modes: list[dict[str, Any]]) -> dict[str, Any]:
    """The smallest sensor mode that crops nothing and has pixels enough."""
    large = [mode for mode in modes if mode["size"][0] >= UNKNOWN_SENSOR_WIDTH] or modes
    return max(large, key=lambda mode: (round(mode["crop_limits"][2] * mode["crop_limits"][3], -5), -mode["size"][0]))
