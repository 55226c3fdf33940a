import shutil
import subprocess

import cv2
import numpy as np
import pytest

from glueckhaus_cam.camera.backends.opening import open_camera
from glueckhaus_cam.camera.frame_loop import watch_camera
from glueckhaus_cam.camera.messages import CameraRequest
from glueckhaus_cam.camera.source import Source, SourceKind
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.simulation.stage import Stage
from glueckhaus_cam.vision.dice.reader import Reader
from tests.camera.helpers import write_video


def frames(source):
    return iter(open_camera(Source.parse(source)).read, None)


def greys(count):
    return [np.full((48, 64, 3), 5 * number, np.uint8) for number in range(count)]


@pytest.mark.parametrize("name", ["plain.avi", "Würfel am Morgen.avi", "take: two.avi"])
def test_a_file_gives_every_frame_with_its_time(tmp_path, monkeypatch, name):
    write_video(tmp_path / name, greys(40), fps=20)
    monkeypatch.chdir(tmp_path)
    shots = list(frames(name))
    assert [round(frame.mean() / 5) for frame, _ in shots] == list(range(40))
    assert [seconds for _, seconds in shots] == pytest.approx([number / 20 for number in range(40)])


@pytest.mark.parametrize(
    ("name", "content"), [("empty.mp4", b""), ("noise.mp4", bytes(range(256)) * 40), ("rolls.txt", b"3 4\n" * 2000)]
)
def test_what_is_not_a_video_is_refused_by_name(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(BadInputError, match=f"{name} is not a video"):
        list(frames(str(tmp_path / name)))


def test_a_photo_is_not_a_video(tmp_path):
    cv2.imwrite(str(tmp_path / "dice.jpg"), greys(1)[0])
    with pytest.raises(BadInputError, match="is not a video"):
        list(frames(str(tmp_path / "dice.jpg")))


def test_a_file_that_breaks_off_says_so(tmp_path):
    path = write_video(tmp_path / "cut.avi", [np.random.default_rng(0).integers(0, 255, (96, 128, 3), np.uint8)] * 40)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 4])
    with pytest.raises(BadInputError, match="breaks off"):
        list(frames(str(path)))


@pytest.fixture
def ffmpeg(tmp_path):
    if not shutil.which("ffmpeg"):
        pytest.skip("needs ffmpeg")
    return lambda line: subprocess.run(["ffmpeg", "-nostdin", "-v", "error", *line.split()], cwd=tmp_path, check=True)


NOISE = "-f lavfi -i testsrc=duration=4:size=64x48:rate=20,noise=alls=60:allf=t"


@pytest.mark.parametrize(
    ("making", "count"),
    [
        ("-ss 3 -i whole.mp4 -c copy -movflags faststart trimmed.mp4", 20),
        ("-i whole.mp4 -c copy -movflags empty_moov -frag_duration 500000 fragments.mp4", 80),
        ("-i whole.mp4 -f lavfi -i sine=duration=9 -c:v copy -c:a flac longer-sound.mkv", 80),
        ("-i whole.mp4 -c copy plain.avi", 80),
    ],
)
def test_a_whole_file_ends_cleanly_and_one_that_lacks_its_last_tenth_does_not(tmp_path, ffmpeg, making, count):
    ffmpeg(f"{NOISE} -c:v mpeg4 -g 300 whole.mp4")
    ffmpeg(making)
    path = tmp_path / making.split()[-1]
    assert len(list(frames(str(path)))) == count
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 9 // 10])
    with pytest.raises(BadInputError, match="breaks off"):
        list(frames(str(path)))


def test_a_recording_that_states_no_length_is_whole(tmp_path, ffmpeg):
    ffmpeg(f"{NOISE} -c:v mpeg4 -live 1 live.mkv")
    assert len(list(frames(str(tmp_path / "live.mkv")))) == 80


def test_throws_are_counted_in_a_video_whose_still_frames_were_dropped(tmp_path, ffmpeg):
    stage, film = Stage(4, 15), []
    for pair in ((3, 4), (6, 1)):
        film += [*stage.hold(0.5), *stage.throw(*pair), *stage.hold(1.6), *stage.reach(take=list(stage.dice))]
    write_video(tmp_path / "whole.avi", film, fps=15)
    ffmpeg("-i whole.avi -vf mpdecimate=hi=2000:lo=1000 -vsync vfr -c:v mpeg4 -q:v 2 dropped.mp4")
    kept = cv2.VideoCapture(str(tmp_path / "dropped.mp4")).get(cv2.CAP_PROP_FRAME_COUNT)
    seen = []
    watch_camera(open_camera(Source.parse(str(tmp_path / "dropped.mp4"))), Reader(), CameraRequest(None), seen.append)
    assert [sorted(each.event.faces) for each in seen] == [[3, 4], [1, 6]]
    assert seen[-1].frame < kept < len(film) - 40


@pytest.mark.parametrize("text", ["nothing.mp4", "", ".", "x" * 5000, "usb:", "usb:-1", "usb:one", "usb:²", "a\0b"])
def test_a_source_that_does_not_exist_is_refused_before_anything_opens(text):
    with pytest.raises(BadInputError):
        Source.parse(text)


def test_only_real_cameras_are_live():
    assert [Source.parse(text).live for text in ("auto", "PiCamera", "usb:1", "demo")] == [True, True, True, False]
    assert Source.parse("USB:2") == Source(SourceKind.USB, webcam=2)


def test_skipped_frames_keep_their_numbers_and_times(tmp_path):
    write_video(tmp_path / "film.avi", greys(10), fps=20)
    camera = open_camera(Source.parse(str(tmp_path / "film.avi")))
    assert camera.skip_to(0.12) == 3
    frame, seconds = camera.read()
    assert (round(frame.mean() / 5), seconds) == (3, pytest.approx(0.15))
    assert camera.skip_to(0.1) == 0
    assert camera.skip_to(9) == 6
    assert camera.read() is None
