"""Opens the camera, the video file or the demo that a source names."""

from contextlib import ExitStack

from glueckhaus_cam.camera.backends import webcam, webcam_list
from glueckhaus_cam.camera.backends.base import Camera
from glueckhaus_cam.camera.backends.film import Film
from glueckhaus_cam.camera.backends.picamera import NoPiCameraError, PiCamera, PiCameraImportError
from glueckhaus_cam.camera.backends.video import VideoFile
from glueckhaus_cam.camera.source import Source, SourceKind
from glueckhaus_cam.errors import DeviceError

WARM_UP_SECONDS = 1.5  # First frames are dark or blurred. Dice that emerged from them would look newly thrown.


def open_camera(source: Source, focus: float | None = None) -> Camera:
    if source.is_file:
        return VideoFile(source.path)
    if source.kind is SourceKind.DEMO:
        from glueckhaus_cam.simulation.demo import FPS, board_demo_frames, demo_frames  # Only the demo needs them.

        frames = board_demo_frames if source.demo_board else demo_frames
        return Film("demo", frames(source.demo_throws), FPS, paced=True)
    with ExitStack() as on_failure:
        camera = _open_live(source)
        on_failure.callback(camera.close)
        camera.set_focus(focus)
        _warm_up(camera)
        on_failure.pop_all()
    return camera


def _open_live(source: Source) -> Camera:
    if source.kind is SourceKind.USB:
        return webcam.Webcam(source.webcam)
    if source.kind is SourceKind.PICAMERA:
        return PiCamera(source.profile, source.mains_hertz)
    if source.profile == "usb":
        return webcam.Webcam(0)
    try:
        return PiCamera(source.profile, source.mains_hertz)
    except PiCameraImportError:
        if not webcam_list.webcams():  # With a webcam there, a broken picamera2 does not matter.
            raise
    except NoPiCameraError:
        pass
    return _any_webcam()


def _any_webcam() -> Camera:
    try:
        return webcam.Webcam(0)
    except DeviceError as error:
        if webcam_list.PLATFORM != "linux" or webcam_list.webcams():  # Only Linux can have a ribbon camera.
            raise
        raise DeviceError(
            "No camera found. Plug in a webcam, or power off and reseat the ribbon cable; "
            "then run: glueckhaus-cam doctor"
        ) from error


def _warm_up(camera: Camera) -> None:
    first = shot = camera.read()
    while first and shot and shot.seconds - first.seconds < WARM_UP_SECONDS:
        shot = camera.read()
