"""A short look through a camera, for `doctor`."""

from contextlib import closing

from glueckhaus_cam.camera.backends.opening import open_camera
from glueckhaus_cam.camera.source import Source, SourceKind
from glueckhaus_cam.errors import DeviceError


def probe(source: Source) -> str:
    """The camera's name and picture size. A broken camera can hang this, so call it in a process of its own."""
    if source.kind is SourceKind.DEMO:
        return "rendered throws, no camera"
    with closing(open_camera(source)) as camera:
        shot = camera.read()
    if shot is None:
        raise DeviceError(f"{camera.name} gave no picture. Choose another source in the settings.")
    height, width = shot.frame.shape[:2]
    return f"{camera.name}, {width}×{height}"
