"""Reads a photo, or each throw in a short video, as "Try your dice" shows them."""

import statistics
from collections.abc import Iterator, Sequence
from contextlib import closing

import cv2
import numpy as np

from glueckhaus_cam.camera.backends.video import VideoFile
from glueckhaus_cam.camera.trial_pictures import TrialFile, TrialPicture, TrialReport
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.limits import MAX_TRIAL_VIDEO_SECONDS
from glueckhaus_cam.vision.dice.classifier import SURELY_A_DIE
from glueckhaus_cam.vision.dice.networks import resized, shrunk
from glueckhaus_cam.vision.dice.reader import Reader
from glueckhaus_cam.vision.dice.reading import Die, Frame, Reading
from glueckhaus_cam.vision.image_files import SUFFIXES, load_picture
from glueckhaus_cam.vision.tray import quality

READ_PX = 1280  # The longer side of a table's frames. A phone's finer picture would promise more than a table can do.
TRIAL_JPEG_QUALITY = 92  # Lessons are taken from these pictures.
LOOK_EVERY_SECONDS = 0.4
HAND_HELD_SHAKE = 0.5  # Die widths. Dice that move less between two looks lie still.
PALE = 200  # Of 255. A die that is paler than this may burn out with no glare.


def read_file(file: TrialFile) -> Iterator[TrialReport]:
    reader = Reader(data=file.data)
    try:
        frame = _at_table_size(load_picture(file.path))
    except BadInputError:
        if file.name.lower().endswith(tuple(SUFFIXES)):
            raise
        with closing(_video(file)) as video:
            yield from _throws_in(video, reader, file.name)
    else:
        yield _picture(frame, reader.read(frame))


def _video(file: TrialFile) -> VideoFile:
    try:
        return VideoFile(file.path)
    except BadInputError as error:
        raise BadInputError(f"{file.name} is no photo or video that can be read. Send a JPEG or an MP4.") from error


def _throws_in(video: VideoFile, reader: Reader, name: str) -> Iterator[TrialReport]:
    """One picture for each time that dice lie still. A phone in a hand shakes too much for the watcher."""
    last: tuple[int, ...] = ()
    for rest in _rests(video, reader):
        if isinstance(rest, float):
            yield rest
        elif rest[1].faces != last:  # The same faces again may be the same throw, and are no fresh evidence.
            last = rest[1].faces
            yield _picture(*rest)
    if not last:
        raise BadInputError(f"No dice lie still in {name}. Let each throw lie for two seconds, or take photos.")


def _rests(video: VideoFile, reader: Reader) -> Iterator[float | tuple[Frame, Reading]]:
    """The second look at each rest, by which the dice have stopped rocking, and the progress in between."""
    before: Sequence[Die] = ()
    die_px, resting = None, False
    while (shot := video.read()) and shot.seconds <= MAX_TRIAL_VIDEO_SECONDS:
        frame = _at_table_size(shot.frame)
        reading = reader.read_at(frame, die_px) if die_px else reader.read(frame)
        dice = [die for die in reading.dice if die.presence > SURELY_A_DIE]
        still = len(dice) == len(before) > 0 and all(_lies_as(die, before) for die in dice)
        if still and not resting:
            die_px = statistics.median(die.size for die in dice)
            yield frame, reading
        before, resting = dice, still
        yield float(shot.seconds)
        video.skip_to(shot.seconds + LOOK_EVERY_SECONDS)


def _lies_as(die: Die, before: Sequence[Die]) -> bool:
    return any(abs(die.place - old.place) < HAND_HELD_SHAKE * die.size for old in before)


def _at_table_size(frame: Frame) -> Frame:
    return resized(frame, min(1, READ_PX / max(frame.shape)))


def _picture(frame: Frame, reading: Reading) -> TrialPicture:
    jpeg = cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, TRIAL_JPEG_QUALITY])[1].tobytes()
    glare = max(_glare_at(frame, die) for die in reading.dice) if reading.dice else quality.glare(frame, None, ())
    measures = quality.brightness(frame, None), quality.blur_px(frame, None, reading.dice), glare
    return TrialPicture(jpeg, (frame.shape[1], frame.shape[0]), reading, *measures)


def _glare_at(frame: Frame, die: Die) -> float:
    """Glints on a dark die, or a burnt-out floor around a pale one."""
    near = cv2.cvtColor(shrunk(frame, die.place, 4 * die.size, 128), cv2.COLOR_BGR2GRAY)
    face = near[50:78, 50:78]
    judged = face if np.median(face) < PALE else np.concatenate([near[:24], near[-24:]])
    return float((judged >= quality.BURNT_OUT).mean())
