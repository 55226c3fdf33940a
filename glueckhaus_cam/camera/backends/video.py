"""A video file, read whole and timed by its frames' own timestamps."""

from pathlib import Path

import cv2

from glueckhaus_cam.camera.backends.base import Camera, Shot
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.limits import MAX_PICTURE_PIXELS

USUAL_FPS = 30.0  # For a file that states no believable rate.
MOST_FPS = 500.0  # Some containers state their clock's rate, 1,000 or 90,000, in its place.
GAP_SECONDS = 0.25  # Between two frames. In a longer gap, still frames were dropped, and the picture stayed as it was.
REPEAT_SECONDS = 1 / 15  # In a gap, the frame before it is given this often...
LONGEST_REPEAT_SECONDS = 10.0  # ...until all that could be decided about it has been.
DAMAGED_FRAMES = 100  # After a frame that fails, so many more are tried, to tell damage from the end.
TEXT_CODEC = int.from_bytes(b"ansi", "little")  # FFmpeg plays a text file as a film of scrolling letters.
MATROSKA_PARTS = (b"\x1a\x45\xdf\xa3", b"\x18\x53\x80\x67")  # Its header, and the segment that holds all else.


class VideoFile(Camera):
    """Gives every frame of a file as a player would show it, and refuses a file that is no video or breaks off."""

    def __init__(self, path: Path) -> None:
        self.name = path.name
        self._path = path
        self._video = _opened(path)
        self._check()
        fps = self._video.get(cv2.CAP_PROP_FPS)
        self._step = 1 / (fps if 0 < fps <= MOST_FPS else USUAL_FPS)
        self._frames_read = 0
        self._last: Shot | None = None  # As the file has it.
        self._repeats = 0
        self._has_gaps = False
        self._next_at = 0.0 if self._video.grab() else None  # When the frame that is grabbed, but not yet read, is due.
        self._start = self._video.get(cv2.CAP_PROP_POS_MSEC)

    def read(self) -> Shot | None:
        if self._next_at is None:
            self._check_end()
            return None
        repeat = self._repeat(self._next_at)
        self.repeating = repeat is not None
        if repeat:
            return repeat
        shot = self._last = Shot(self._video.retrieve()[1], self._next_at)
        self._grab_after(shot.seconds)
        return shot

    def skip_to(self, seconds: float) -> int:
        before = self._frames_read
        while self._next_at is not None and self._next_at < seconds and not self._has_gaps:  # There, each frame counts.
            self._last = None
            self._grab_after(self._next_at)
        return self._frames_read - before

    def close(self) -> None:
        self._video.release()

    def _grab_after(self, seconds: float) -> None:
        self._frames_read, self._repeats, self._next_at = self._frames_read + 1, 0, None
        if self._video.grab():
            stamp = (self._video.get(cv2.CAP_PROP_POS_MSEC) - self._start) / 1000
            self._next_at = stamp if stamp > seconds else seconds + self._step  # Some frames carry no timestamp.
            self._has_gaps |= self._next_at - seconds > GAP_SECONDS

    def _repeat(self, next_at: float) -> Shot | None:
        if self._last is None or (gap := next_at - self._last.seconds) <= GAP_SECONDS:
            return None
        self._repeats += 1
        shown_for = self._repeats * REPEAT_SECONDS
        is_over = shown_for > min(gap - REPEAT_SECONDS / 2, LONGEST_REPEAT_SECONDS)
        return None if is_over else Shot(self._last.frame, self._last.seconds + shown_for)

    def _check(self) -> None:
        if not self._video.isOpened() or self._video.get(cv2.CAP_PROP_FOURCC) == TEXT_CODEC:
            raise self._not_a_video()
        if self._video.get(cv2.CAP_PROP_FRAME_WIDTH) * self._video.get(cv2.CAP_PROP_FRAME_HEIGHT) > MAX_PICTURE_PIXELS:
            raise BadInputError(f"{self._path} has frames of more than {MAX_PICTURE_PIXELS:,} pixels. Scale it down.")

    def _check_end(self) -> None:
        if self._frames_read <= 1:  # FFmpeg opens a photo as a film of one frame.
            raise self._not_a_video()
        if _is_cut_short(self._path) or any(self._video.grab() for _ in range(DAMAGED_FRAMES)):
            raise BadInputError(f"{self._path} breaks off after {self._frames_read} frames. Copy or record it again.")

    def _not_a_video(self) -> BadInputError:
        return BadInputError(f"{self._path} is not a video, or is damaged. Save it again as MP4 (H.264).")


def _opened(path: Path) -> cv2.VideoCapture:
    """Decoding on one thread takes a fifth less CPU time. Older OpenCVs, and backends but FFmpeg, cannot be told to."""
    if hasattr(cv2, "CAP_PROP_N_THREADS"):
        video = cv2.VideoCapture(str(path), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
        if video.isOpened():
            return video
    return cv2.VideoCapture(str(path))


def _is_cut_short(path: Path) -> bool:
    """Whether the file has fewer bytes than it states.

    Its count of frames is no guide: a trimmed file counts frames that it hides, and sound may outlast the pictures.
    """
    length, place = path.stat().st_size, 0
    with path.open("rb") as file:
        while place < length and (size := _stated_size(file.read(16))):
            place = file.seek(min(place + size, length + 1))
    return place > length


def _stated_size(head: bytes) -> int:
    """In bytes, of an outermost part of an AVI, Matroska, WebM, MP4 or MOV file. 0 if it states none."""
    if head[:4] == b"RIFF":
        size = int.from_bytes(head[4:8], "little")
        return 0 if size == 0xFFFFFFFF else 8 + size
    if head[:4] in MATROSKA_PARTS and len(head) > 4:
        width = 9 - head[4].bit_length()
        unstated = (1 << 7 * width) - 1  # As in a recording that was written while it was made.
        size = int.from_bytes(head[4 : 4 + width]) & unstated
        return 0 if size == unstated else 4 + width + size
    if head[4:8] in (b"ftyp", b"moov", b"moof", b"mdat", b"free", b"skip", b"wide", b"uuid", b"meta", b"sidx"):
        size = int.from_bytes(head[:4])
        return int.from_bytes(head[8:]) if size == 1 else size
    return 0
