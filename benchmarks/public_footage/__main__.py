"""Scores the reader and the watcher on the public photos and videos that photos.csv and videos.csv list.

FOLDER holds the repositories, each in OWNER/NAME. With --clone, the commands that fetch them are printed. Those that
are missing are left out. A photo is shrunk to at most 1280 pixels, at which its `die_px` holds. A video's `throws`
are faces@first-last, with the frames between which they rest.
"""

import argparse
import csv
import math
import shlex
import statistics
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import cv2

from glueckhaus_cam.camera.backends.video import VideoFile
from glueckhaus_cam.camera.frame_loop import watch_camera
from glueckhaus_cam.camera.messages import CameraRequest, Sighting
from glueckhaus_cam.errors import GlueckhausError
from glueckhaus_cam.vision.dice.networks import resized
from glueckhaus_cam.vision.dice.reader import Reader
from glueckhaus_cam.vision.dice.reading import Reading
from glueckhaus_cam.vision.image_files import load_picture
from glueckhaus_cam.vision.throws.events import Throw
from glueckhaus_cam.vision.throws.tray_reader import TrayReader

LONGEST_PX = 1280
EARLY_FRAMES, LATE_FRAMES = 6, 15  # The ends of a rest were judged by eye.

Row = dict[str, str]
Tallies = dict[str, Counter[str]]


def listed(name: str) -> list[Row]:
    with Path(__file__).with_name(f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def file_of(row: Row, folder: Path) -> Path:
    return folder / row["repository"] / row["path"]


def verdict(reading: Reading, faces: str) -> str:
    read = "".join(map(str, reading.faces))
    if not reading.sure:
        return "asked"
    if len(read) != len(faces):  # The table announces neither.
        return "too few dice" if len(read) < len(faces) else "too many dice"
    return "right" if read == faces else "wrong face"


def score_photos(rows: Iterable[Row], folder: Path, verbose: bool) -> Tallies:
    """`read` is given a rough size, as a person would give it. `play` knows the size and the number of dice."""
    reader, tallies = Reader(), defaultdict(Counter)
    for row in rows:
        picture = load_picture(file_of(row, folder))
        frame = resized(picture, min(1, LONGEST_PX / max(picture.shape[:2])))
        die_px = float(row["die_px"]) if row["die_px"] else None
        readings = {"read": reader.read(frame, die_px and round(2 ** (round(3 * math.log2(die_px)) / 3)))}
        if row["faces"]:
            tray = TrayReader(reader, len(row["faces"]), die_px)
            readings["play"] = Reading.of(tray.read(frame))
        for path, reading in readings.items():
            tallies[f"{path}, {row['tier']} photos"][found := verdict(reading, row["faces"])] += 1
            if verbose and found != "right":
                print(f"{path}: {found}: {row['repository']}/{row['path']}: {reading.faces}, not {row['faces']}")
    return tallies


def score_videos(rows: Iterable[Row], folder: Path) -> tuple[Tallies, list[float]]:
    reader, tallies, delays = Reader(), defaultdict(Counter), []
    for row in rows:
        sightings: list[Sighting] = []
        with closing(VideoFile(file_of(row, folder))) as video:
            request = CameraRequest(None, dice=int(row["dice"]), die_px=float(row["die_px"]))
            watch_camera(video, reader, request, sightings.append)
        due = [(throw.split("@")[0], *map(int, throw.split("@")[1].split("-"))) for throw in row["throws"].split()]
        tally = tallies[f"watch, {row['tier']} videos"]
        for seen in sightings:
            if not isinstance(seen.event, Throw):
                tally["questions"] += 1
                continue
            for faces, first, last in due:
                in_time = first - EARLY_FRAMES <= seen.frame <= last + LATE_FRAMES
                if in_time and faces == "".join(map(str, seen.event.faces)):
                    due.remove((faces, first, last))
                    tally["counted"] += 1
                    delays.append(seen.seconds * (1 - first / seen.frame))
                    break
            else:
                tally["wrong"] += 1
        tally["not counted"] += len(due)
    return tallies, delays


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--clone", action="store_true", help="print the commands that fill the folder")
    parser.add_argument("-v", "--verbose", action="store_true", help="list each photo that is not read right")
    arguments = parser.parse_args()
    folder, photos, videos = arguments.folder.absolute(), listed("photos"), listed("videos")
    if arguments.clone:
        for repository, commit in sorted({(row["repository"], row["commit"]) for row in photos + videos}):
            place = shlex.quote(str(folder / repository))
            print(f"git clone https://github.com/{repository} {place} && git -C {place} checkout {commit}")
        return
    found = [[row for row in rows if file_of(row, folder).is_file()] for rows in (photos, videos)]
    if not any(found):
        sys.exit(f"{folder} holds none of the listed files. Add --clone for the commands that fetch them.")
    cv2.setNumThreads(1)
    try:
        video_tallies, delays = score_videos(found[1], folder)
        tallies = score_photos(found[0], folder, arguments.verbose) | video_tallies
    except GlueckhausError as error:
        sys.exit(str(error))
    print(f"Found {len(found[0])} of {len(photos)} photos, and {len(found[1])} of {len(videos)} video rows.")
    for name, tally in sorted(tallies.items()):
        print(f"{name}: {', '.join(f'{count} {outcome}' for outcome, count in sorted(tally.items()))}")
    if delays:
        print(f"median delay from rest to count: {statistics.median(delays):.2f} s")


if __name__ == "__main__":
    main()
