"""A video file, read whole and timed by frame number."""

import struct
from pathlib import Path

import cv2

from glueckhaus_cam.camera.backends.base import Camera, Shot
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.limits import MAX_PICTURE_PIXELS

USUAL_FPS = 30.0  # For a file that states no believable rate.
MOST_FPS = 500.0  # Some containers state their clock's rate, 1,000 or 90,000, in its place.
LEAST_SHARE = 0.75  # Of the length that a file promises. Its sound may run on after its last frame.
TEXT_CODEC = int.from_bytes(b"ansi", "little")  # FFmpeg plays a text file as a film of scrolling letters.


def _opened(path: Path) -> cv2.VideoCapture:
    """Decoding on one thread takes a fifth less CPU time. Older OpenCVs, and backends but FFmpeg, cannot be told to."""
    if hasattr(cv2, "CAP_PROP_N_THREADS"):
        video = cv2.VideoCapture(str(path), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
        if video.isOpened():
            return video
    return cv2.VideoCapture(str(path))


def _is_whole_mp4(path: Path) -> bool:
    """Whether an MP4's boxes fill the file exactly. One trimmed without re-encoding counts frames that it hides."""
    length, place = path.stat().st_size, 0
    with path.open("rb") as file:
        while place < length:
            file.seek(place)
            size, _kind, long_size = struct.unpack(">I4sQ", file.read(16).ljust(16, b"\0"))
            size = long_size if size == 1 else size
            if size < 8:  # Not even room for its own header.
                return False
            place += size
    return place == length


class VideoFile(Camera):
    """Gives every frame of a file, and refuses one that is no video or breaks off."""

    def __init__(self, path: Path) -> None:
        self.name = path.name
        self._path = path
        self._video = _opened(path)
        self._frames_read = 0
        self._reached = 0.0  # In frames at the stated rate, which is more than were read if the rate varies.
        fps = self._video.get(cv2.CAP_PROP_FPS)
        self._fps = fps if 0 < fps <= MOST_FPS else USUAL_FPS
        self._frames_promised = self._video.get(cv2.CAP_PROP_FRAME_COUNT) if fps == self._fps else 0
        self._check()

    def read(self) -> Shot | None:
        found, frame = self._video.read()
        if found:
            self._count_frame()
            return Shot(frame, (self._frames_read - 1) / self._fps)
        if self._frames_read <= 1:  # FFmpeg opens a photo as a film of one frame.
            raise self._not_a_video()
        if self._reached < LEAST_SHARE * self._frames_promised and not _is_whole_mp4(self._path):
            raise BadInputError(f"{self._path} breaks off after {self._frames_read} frames. Copy or record it again.")
        return None

    def skip_to(self, seconds: float) -> int:
        before = self._frames_read
        while self._frames_read / self._fps < seconds and self._video.grab():
            self._count_frame()
        return self._frames_read - before

    def close(self) -> None:
        self._video.release()

    def _count_frame(self) -> None:
        self._frames_read += 1
        self._reached = max(self._frames_read, self._video.get(cv2.CAP_PROP_POS_MSEC) / 1000 * self._fps)

    def _check(self) -> None:
        if not self._video.isOpened() or self._video.get(cv2.CAP_PROP_FOURCC) == TEXT_CODEC:
            raise self._not_a_video()
        if self._video.get(cv2.CAP_PROP_FRAME_WIDTH) * self._video.get(cv2.CAP_PROP_FRAME_HEIGHT) > MAX_PICTURE_PIXELS:
            raise BadInputError(f"{self._path} has frames of more than {MAX_PICTURE_PIXELS:,} pixels. Scale it down.")

    def _not_a_video(self) -> BadInputError:
        return BadInputError(f"{self._path} is not a video, or is damaged. Save it again as MP4 (H.264).")
