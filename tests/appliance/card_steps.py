"""The steps in which a laptop prepares the card. What runs in the guest for them only watches, or plays the phone."""

import json
import shutil
import subprocess
import sys
import zipfile
from contextlib import contextmanager

from glueckhaus_cam.sd_card.status import read_status
from tests.appliance import kit
from tests.appliance.card import Card
from tests.appliance.machine import SILENCE_SECONDS, Machine, StepError, in_guest
from tests.sd_card import imager

RELEASED = "2027c78"
# The last line of a version that changes the log, and then cannot start.
BREAKAGE = """
if "play" in sys.argv:
    import sqlite3
    sqlite3.connect(os.environ["STATE_DIRECTORY"] + "/log.sqlite").execute("PRAGMA user_version = 99")
    sys.exit("This version is broken on purpose.")
"""


def look(guest, name, *arguments):
    guest.run(in_guest(name, *arguments, module="card_steps"))


def expect(fact, complaint):
    if not fact:
        raise StepError(complaint)


class CardSteps:
    def __init__(self, folder, suite):
        self._folder, self._suite, self._kit = folder, suite, folder / "kit"
        self._laptop = folder / "laptop"

    def install(self):
        with self._guest("card") as guest:
            secrets = self._prepare(guest)
            self._see_installed(guest, secrets)

    def cut_power(self):
        with self._guest("card-power") as guest:
            secrets = self._prepare(guest)
            guest.home = "late"
            look(guest, "wait_for_state", "no-internet")
            look(guest, "wait_for_log", "Unpacking")
            guest.cut_power()
            print("    The internet came, and the power was cut while apt unpacked.", flush=True)
            self._laptop_says(guest.card, "switched off")
            guest.home = "online"
            self._see_installed(guest, secrets)

    def install_released(self):
        kit.copy_released(self._kit, RELEASED)
        kit.fetch_wheels(self._kit, self._suite, self._kit / "released")
        with self._guest("card-released") as guest:
            look(guest, "install_released")
            guest.shut_down()
            with guest.card.in_laptop() as drive:
                imager.boot_once(drive)

    def upgrade(self):
        with self._guest("card-upgrade", after="card-released") as guest:
            told = self._prepare(guest)
            expect(not any(told[name] for name in ("wifi", "wifi_password", "pin", "card")), f"A new card: {told}")
            self._wait_for_restart(guest)
            look(guest, "upgraded")

    def upgrade_away(self):
        with self._guest("card-away", after="card-released") as guest:
            self._prepare(guest)
            guest.home = "away"
            look(guest, "old_version_plays", "no-wifi")
            self._laptop_says(guest.card, "Wi-Fi")

    def roll_back(self):
        with self._guest("card-rollback", after="card-released") as guest:
            self._prepare(guest)
            with guest.card.in_laptop() as drive:
                _break(drive / "glueckhaus/program.zip")
            look(guest, "old_version_plays", "failed")
            self._laptop_says(guest.card, "did not start")

    @contextmanager
    def _guest(self, name, after=None):
        card = Card(self._folder / f"{name}.fat")
        guest = Machine(self._folder, f"{name}.qcow2", f"{after}.qcow2" if after else "disk.img", card)
        if after:
            expect((self._folder / f"{after}.fat").exists(), "Run the step card_released first.")
            card.copy(Card(self._folder / f"{after}.fat"))
        else:
            card.write_with_imager()
        guest.wipe()
        try:
            yield guest
        except StepError:
            print(card.read("glueckhaus/install.log")[-3000:])
            raise
        finally:
            guest.cut_power()

    def _prepare(self, guest):
        kit.fetch_wheels(self._kit, self._suite, kit.CHECKOUT)
        self._laptop.mkdir(exist_ok=True)
        (self._laptop / "settings.toml").write_text('[camera]\nsource = "usb:7"\n[voice]\nvolume = 55\n')
        with guest.card.in_laptop() as drive:
            command = [sys.executable, "-m", "glueckhaus_cam", "prepare-card", drive, "--data", self._laptop, "--json"]
            told = json.loads(subprocess.check_output(command, cwd=self._kit).splitlines()[-1])
        if told["card"]:
            shutil.copy(told["card"], self._kit / "printed-card.pdf")
        return told

    def _wait_for_restart(self, guest):
        guest.run("true")  # It boots.
        guest.wait_until_off(4 * SILENCE_SECONDS)
        self._laptop_says(guest.card, "is installed")

    def _see_installed(self, guest, secrets):
        self._wait_for_restart(guest)
        for name in ("wifi_password", "pin"):
            expect(not guest.card.holds(secrets[name]), f"The {name} is still on the boot partition.")
        look(guest, "installed")

    def _laptop_says(self, card, words):
        with card.looked_at() as drive:
            said = read_status(drive).text
        expect(words in said, f"The laptop says: {said}")
        print(f"    The laptop says: {said}", flush=True)


def _break(program):
    with zipfile.ZipFile(program) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    files["glueckhaus_cam/cli/main.py"] += BREAKAGE.encode()
    with zipfile.ZipFile(program, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
