"""The steps, as they run inside the guest: python3 -m guest.steps NAME [ARGUMENT]..."""

import itertools
import json
import re
import subprocess
import sys
import time
from pathlib import Path

from guest import webcam
from guest.owner import (
    CARD,
    DATA,
    Pages,
    healthy_table,
    journal,
    logged_rolls,
    read_card,
    running_table,
    sh,
    type_in,
    unit,
    wait_for,
)

SQUARE_PINS = dict(zip((2, 3, 5, 6, 7, 8, 9, 10, 11, 12), (12, 13, 16, 17, 22, 23, 24, 25, 26, 27), strict=True))
UNDO_PIN, PAUSE_PIN = 4, 6
BEFORE_UPGRADE = Path("/root/before-upgrade.json")


def run_installer(source, options=""):
    project = "/home/owner/glueckhaus-cam"
    sh(f"rm -rf {project} && mkdir {project}")
    sh(f"cd {source} && cp -r glueckhaus_cam calibration systemd pyproject.toml README.md LICENSE {project}")
    sh(f"chown -R owner: {project}")
    if source == "/kit":  # As when it is copied from Windows.
        sh(f"find {project} -type f -exec chmod a-x {{}} +")
    type_in(f"cd glueckhaus-cam && sudo bash systemd/install.sh {options}")


def install():
    wait_for("NetworkManager", lambda: "wifi" in sh("nmcli device"))
    run_installer("/kit", "--country DE")


def service():
    healthy_table()
    status = Path(f"/proc/{unit('MainPID')}/status").read_text()
    assert f"Uid:\t{sh('id -u glueckhaus-cam')}\t" in status
    assert "NoNewPrivs:\t1" in status and "CapEff:\t0000000000000400" in status, status  # Only low ports.
    assert sh(f"findmnt --task {unit('MainPID')} --noheadings --output OPTIONS /").startswith("ro,")
    assert unit("NRestarts") == "0", journal()
    assert "The table is ready" in journal(), journal()
    print(f"Up on port 80, as its own user, {int(unit('ActiveEnterTimestampMonotonic')) / 1e6:.0f} s after the boot.")
    type_in("sudo glueckhaus-cam doctor")
    type_in("journalctl -u glueckhaus-cam -b -o cat")


def backup():
    pages = running_table()
    pages.roll(2, 3)
    rolls = logged_rolls()
    type_in("rm -f fair.zip && sudo glueckhaus-cam backup fair.zip && test -O fair.zip")
    pages.roll(6, 5)
    type_in("sudo systemctl stop glueckhaus-cam && sudo glueckhaus-cam restore fair.zip")
    sh("systemctl start glueckhaus-cam")
    assert logged_rolls() == rolls
    assert running_table().roll(1, 2)["total"] == 3
    print("A backup went to the owner's home folder and came back, and the table plays on.")


def wifi():
    healthy_table()
    before = len(logged_rolls())
    subprocess.run(["ip", "netns", "exec", "phone", "python3", "-m", "guest.phone"], check=True)
    assert [roll["faces"] for roll in logged_rolls()[before:]] == [[3, 4]]


def run_setup():
    sh("systemctl stop glueckhaus-cam")
    type_in("sudo glueckhaus-cam setup --yes")
    sh("systemctl start glueckhaus-cam")


def throw(numbers):
    """Take away the dice that lie in the tray, and throw. Returns the faces thrown."""
    webcam.play("clear")
    for number in numbers:
        webcam.play(f"throw-{number}")
    throws = json.loads((webcam.FILMS / "throws.json").read_text())
    return [sorted(throws[number]) for number in numbers]


def camera():
    healthy_table()
    run_setup()
    pages, before = healthy_table(), len(logged_rolls())
    thrown = throw(range(6))
    sh("systemctl stop webcam")
    wait_for("the loss to be said", lambda: "camera is not working" in pages.state()["cue"]["text"], 30)
    print("Unplugged:", pages.state()["health"]["camera"])
    sh("systemctl start webcam")  # With dice in the tray, which must not count.
    wait_for("the return to be said", lambda: "camera works again" in pages.state()["cue"]["text"])
    thrown += throw([6, 7])
    logged = [sorted(roll["faces"]) for roll in logged_rolls()[before:]]
    assert logged == thrown, f"Thrown {thrown}, logged {logged}\n{journal()}"
    assert unit("NRestarts") == "0" and "JPEG" not in journal()
    print(f"{len(thrown)} throws, each logged once and rightly, among torn frames and across a replugging.")


def sound():
    pages = healthy_table()
    time.sleep(15)  # The greeting ends.
    loopback = "plughw:CARD=Loopback,DEV=1"
    with subprocess.Popen(f"arecord -q -D {loopback} -f S16_LE -r 16000 -d 12 /tmp/heard.wav".split()):
        time.sleep(1)
        pages.roll(4, 5)
        phrases = wait_for("the cue", lambda: "ine" in (cue := pages.state()["cue"])["text"] and cue["phrases"])
    python = "/opt/glueckhaus-cam/current/bin/python"
    subprocess.run([python, "-m", "guest.listen", "/tmp/heard.wav", *phrases], check=True)


def usb_speaker():
    pages = running_table()

    def usb_mixer():
        return sh("amixer -c Audio | grep -m1 'Playback.*%'")

    sh("modprobe snd-usb-audio && udevadm settle")
    print("A USB speaker is plugged in. ALSA sets it to:", wait_for("its mixer", usb_mixer))
    sh("amixer -c Audio scontrols | cut -d\\' -f2 | xargs -I{} amixer -c Audio sset '{}' 20% mute")
    time.sleep(5)
    pages.roll(3, 3)
    wait_for("the full level", lambda: re.search(r"\[100%\].*\[on\]", usb_mixer()), 20)
    print("Muted by hand, it is back with the next cue:", usb_mixer())


def pin(number):
    return next(Path("/sys/devices/platform").glob(f"gpio-sim*/gpiochip*/sim_gpio{number}"))


def lit_squares():
    """Those that light within two seconds. They blink."""
    values, lit = {square: pin(number) / "value" for square, number in SQUARE_PINS.items()}, set()
    for _ in range(40):
        lit |= {square for square, value in values.items() if value.read_text() == "1\n"}
        time.sleep(0.05)
    return lit


def press(number, seconds):
    (pin(number) / "pull").write_text("pull-down")
    time.sleep(seconds)
    (pin(number) / "pull").write_text("pull-up")


def buttons():
    pages = healthy_table()
    for faces in ((4, 5), (1, 2)):
        pages.roll(*faces)
        time.sleep(1)
        assert (lit := lit_squares()) == {sum(faces)}, lit
    press(UNDO_PIN, 0.3)
    time.sleep(3)
    assert logged_rolls()[-1]["total"] == 9
    print("Nine and three lit alone, and a press of Undo took the three back.")


def hold_pause():
    (pin(PAUSE_PIN) / "pull").write_text("pull-down")


def shut_down_by_button():
    assert "ower" in (said := sh("journalctl --boot=-1 --unit systemd-logind --output cat | tail -n 5")), said
    assert not healthy_table().state()["paused"]
    print("Holding Pause powered the guest off, and the journal of that boot is kept.")


def play_for_ever():
    """Prints each roll that the table has announced."""
    pages = running_table()
    for faces in itertools.cycle(itertools.product(range(1, 7), repeat=2)):
        roll = pages.roll(*faces)
        print(f"{roll['id']}:{roll['total']}")


def none_lost(*announced):
    running_table()
    lost = set(announced) - {f"{roll['id']}:{roll['total']}" for roll in logged_rolls()}
    assert not lost and len(set(announced)) == len(announced), lost
    print(f"It booted by itself, with all {len(announced)} announced rolls.")


def watchdog():
    pages = healthy_table()
    board, frozen, began = pages.roll(3, 4)["board"], unit("MainPID"), time.monotonic()
    sh("systemctl kill --signal=STOP glueckhaus-cam")
    wait_for("a new process", lambda: unit("MainPID") not in (frozen, "0"), 180)
    assert healthy_table().state()["board"] == board
    assert "Watchdog timeout" in journal()
    print(f"Frozen, and back with the same board and every device after {time.monotonic() - began:.0f} s.")


def kept():
    fields = ("id", "player", "faces", "total", "action")
    rolls = [[roll[name] for name in fields] for roll in logged_rolls()]
    calibration = json.loads((DATA / "calibration.json").read_text())
    return {"rolls": rolls, "card": read_card(), "die_px": calibration["die_px"], "board": Pages().state()["board"]}


def install_released():
    """Go back to a Pi with only apt's packages, and install the released version."""
    sh(f"/kit/systemd/install.sh --uninstall && userdel glueckhaus-cam && rm -r {DATA} {CARD}")
    sh("nmcli connection reload")
    run_installer("/kit/released", "--country DE >/dev/null")
    run_setup()
    pages = healthy_table()
    for faces in ((3, 4), (4, 5), (2, 3)):
        pages.roll(*faces)
    BEFORE_UPGRADE.write_text(json.dumps(kept()))


def upgrade():
    run_installer("/kit")


def after_upgrade():
    healthy_table()
    before = json.loads(BEFORE_UPGRADE.read_text())
    assert len(before["rolls"]) >= 3 and kept() == before, (before, kept())
    wifi()
    thrown = throw([0])
    assert [sorted(logged_rolls()[-1]["faces"])] == thrown
    print("Log, board, PIN, calibration and Wi-Fi password are kept, and the camera reads on.")


def uninstall():
    sh("systemctl stop glueckhaus-cam")
    checksums = f"find {DATA} -type f -exec md5sum {{}} + | sort"
    data = sh(checksums)
    type_in("cd glueckhaus-cam && sudo bash systemd/install.sh --uninstall")
    assert not (left := sh("find /etc /opt /usr/local -iname '*glueckhaus*'")), left
    assert "glueckhaus" not in Path("/boot/firmware/config.txt").read_text()
    assert sh(checksums) == data and "log.sqlite" in data
    print("Uninstalling left the data as it was, and nothing else.")


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
