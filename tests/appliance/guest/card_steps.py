"""What the steps with a prepared card do inside the guest: python3 -m guest.card_steps NAME [ARGUMENT]..."""

import json
import re
import subprocess
import sys
import time
from pathlib import Path

from guest.owner import DATA, Pages, journal, logged_rolls, read_card, running_table, sh, unit, wait_for
from guest.steps import BEFORE_UPGRADE, run_installer

CARD = Path("/boot/firmware/glueckhaus")
CURRENT = Path("/opt/glueckhaus-cam/current")
INSTALL_SECONDS = 1200


def wait_for_state(state):
    def reached():
        now = (CARD / "status.txt").read_text().split()[-1]
        if now != state and now in ("failed", "installed"):
            sys.exit(f"The state is {now}:\n{(CARD / 'install.log').read_text()}")
        return now == state

    wait_for(f"the state {state}", reached, INSTALL_SECONDS)
    print(f"The card says {state}, {time.monotonic():.0f} s after the boot.")


def wait_for_log(words):
    wait_for(words, lambda: words in (CARD / "install.log").read_text(), INSTALL_SECONDS)
    time.sleep(1)  # Some of the half-done work reaches the disk.


def phone_enters_a_roll():
    running_table()
    before = len(logged_rolls())
    subprocess.run(["ip", "netns", "exec", "phone", "python3", "-m", "guest.phone"], check=True)
    assert [roll["faces"] for roll in logged_rolls()[before:]] == [[3, 4]]


def installed():
    phone_enters_a_roll()
    assert unit("NRestarts") == "0" and "The table is ready" in journal(), journal()
    settings = (DATA / "settings.toml").read_text()
    assert "volume = 55" in settings and "usb:7" not in settings, settings
    assert Path("/var/tmp/imager-ran").read_text() == "from Imager\n"
    assert f"GLUECKHAUS_WIFI_PASSWORD={read_card()[1]}" in Path(f"/proc/{unit('MainPID')}/environ").read_text()
    assert len(list(CURRENT.parent.glob("release-*"))) == 1 and not sh("dpkg --audit")
    print("The table said that it is ready, with the laptop's settings. Imager's own command ran too.")


def kept():
    fields = ("id", "player", "faces", "total", "action")
    return {
        "rolls": [[roll[name] for name in fields] for roll in logged_rolls()],
        "board": Pages().state()["board"],
        "card": read_card(),
        "files": sh(f"cd {DATA} && md5sum staff-pin.txt lessons.npz"),
        "volume": re.findall(r"volume = \d+", (DATA / "settings.toml").read_text()),
    }


def install_released():
    """By SSH, on a card that no laptop has prepared."""
    subprocess.run(["cloud-init", "status", "--wait"], stdout=subprocess.DEVNULL)
    wait_for("the home Wi-Fi", lambda: "wifi:connected" in sh("nmcli --terse --fields TYPE,STATE device"))
    DATA.mkdir()
    (DATA / "settings.toml").write_text('[camera]\nsource = "none"\n[voice]\nvolume = 33\n[web]\nhost = "0.0.0.0"\n')
    sh(f"cp /kit/tests/samples/lessons-1.npz {DATA}/lessons.npz")
    run_installer("/kit/released", "--country DE >/dev/null")
    pages = running_table()
    for faces in ((3, 4), (4, 5), (2, 3)):
        pages.roll(*faces)
    BEFORE_UPGRADE.write_text(json.dumps(kept() | {"release": str(CURRENT.resolve())}))


def see_all_kept(same_release):
    running_table()
    before = json.loads(BEFORE_UPGRADE.read_text())
    assert (str(CURRENT.resolve()) == before.pop("release")) == same_release
    assert len(before["rolls"]) >= 3 and (now := kept()) == before, (before, now)
    assert not list(DATA.glob("before-upgrade*"))
    phone_enters_a_roll()


def old_version_plays(state):
    wait_for_state(state)
    wait_for("the end", lambda: sh("systemctl show --value --property ActiveState glueckhaus-card") == "inactive")
    see_all_kept(same_release=True)
    print("The old version plays on, with its hotspot and its data.")


def upgraded():
    see_all_kept(same_release=False)
    print("The new version plays, with the old log, board, settings, lessons, PIN and Wi-Fi password.")


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
