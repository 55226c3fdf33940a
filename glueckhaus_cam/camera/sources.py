"""Frames from any source: a camera, a video file or the demo."""

from collections.abc import Iterator
from contextlib import closing

from glueckhaus_cam.camera.backends.base import Camera, Shot
from glueckhaus_cam.camera.backends.film import Film
from glueckhaus_cam.camera.backends.opening import open_camera
from glueckhaus_cam.camera.source import Source, SourceKind


def open_source(source: Source, focus: float | None = None) -> Camera:
    if source.kind is not SourceKind.DEMO:
        return open_camera(source, focus)
    from glueckhaus_cam.simulation.demo import FPS, demo_frames  # Only the demo pays for the renderer.

    return Film("demo", demo_frames(source.demo_throws), FPS, paced=True)


def frames(source: str) -> Iterator[Shot]:
    """Each frame with its time in seconds, in this process."""
    with closing(open_source(Source.parse(source))) as camera:
        while shot := camera.read():
            yield shot
