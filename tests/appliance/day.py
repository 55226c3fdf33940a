"""Takes a Debian guest through an owner's first day, and exits with 0 only if every step held.

Needs root, the project's Python environment, and Debian's qemu-system-x86, qemu-utils, qemu-user-static, mmdebstrap,
mtools and dosfstools.
"""

import argparse
import random
import subprocess
import sys
import time
from pathlib import Path

from tests.appliance import arm64, kit
from tests.appliance.card_steps import CardSteps
from tests.appliance.machine import Machine, StepError, in_guest

POWER_CUTS = 5


class Day:
    """The steps. `install` begins with a blank guest, and each of the others can run alone after it.

    The `card` steps have guests of their own. Those after `card_released` each start from its disk.
    """

    def __init__(self, cache, suite):
        self._cache, self._suite = cache, suite
        self._folder = cache / suite
        self._kit = self._folder / "kit"
        self._guest = Machine(self._folder, "table.qcow2", base="disk.img")
        self._spare = Machine(self._folder, "upgrade.qcow2", base="table.qcow2")
        self._cards = CardSteps(self._folder, suite)

    def __enter__(self):
        if not (self._folder / "disk.img").exists():
            subprocess.run([kit.CHECKOUT / "tests/appliance/image/guest.sh", self._suite, self._folder], check=True)
        kit.copy_checkout(self._kit)
        if not (self._kit / "films/throws.json").exists():
            kit.render_films(self._kit / "films")
        return self

    def __exit__(self, error, *_):
        for machine in (self._guest, self._spare):
            try:
                if error is None:
                    machine.shut_down()
            finally:
                machine.cut_power()

    def install(self):
        kit.fetch_wheels(self._kit, self._suite, kit.CHECKOUT)
        self._guest.wipe()
        self._guest.run(in_guest("install"))
        self._guest.shut_down()

    def service(self):
        self._guest.run(in_guest("service"))

    def wifi(self):
        self._guest.run(in_guest("wifi"))

    def camera(self):
        self._guest.run(in_guest("camera"))

    def sound(self):
        self._guest.run(in_guest("sound"))
        self._guest.run(in_guest("usb_speaker"))

    def backup(self):
        self._guest.run(in_guest("backup"))

    def watchdog(self):
        self._guest.run(in_guest("watchdog"))

    def buttons(self):
        self._guest.run(in_guest("buttons"))
        self._guest.run(in_guest("hold_pause"))
        self._guest.wait_until_off()
        self._guest.run(in_guest("shut_down_by_button"))

    def power(self):
        announced, chance = [], random.Random(1)
        for _ in range(POWER_CUTS):
            enough = len(announced) + chance.randint(3, 12)
            for line in self._guest.lines(in_guest("play_for_ever")):
                announced.append(line)
                if len(announced) == enough:
                    break
            time.sleep(chance.random())
            self._guest.cut_power()
            announced += self._guest.unread_lines()
            self._guest.run(in_guest("none_lost", *announced))

    def upgrade(self):
        kit.copy_released(self._kit, "3bdf167")
        for checkout in (kit.CHECKOUT, self._kit / "released"):
            kit.fetch_wheels(self._kit, self._suite, checkout)
        self._guest.shut_down()
        self._spare.wipe()
        try:
            self._spare.run(in_guest("install_released"))
            self._spare.run(in_guest("upgrade"))
            self._spare.shut_down()
            self._spare.run(in_guest("after_upgrade"))
            self._spare.run(in_guest("uninstall"))
        finally:
            self._spare.cut_power()

    def card(self):
        self._guest.shut_down()
        self._cards.install()

    def card_power(self):
        self._guest.shut_down()
        self._cards.cut_power()

    def card_released(self):
        self._guest.shut_down()
        self._cards.install_released()

    def card_upgrade(self):
        self._guest.shut_down()
        self._cards.upgrade()

    def card_away(self):
        self._guest.shut_down()
        self._cards.upgrade_away()

    def card_rollback(self):
        self._guest.shut_down()
        self._cards.roll_back()

    def arm64(self):
        self._guest.shut_down()
        arm64.compare(self._cache)


STEPS = [name for name in vars(Day) if not name.startswith("_")]


def holds(day, name):
    print(f"== {name}", flush=True)
    began, trouble = time.monotonic(), None
    try:
        getattr(day, name)()
    except (StepError, subprocess.CalledProcessError, FileNotFoundError) as error:
        trouble = error
    print(f"{name} ({time.monotonic() - began:.0f} s):", f"FAILED. {trouble}" if trouble else "held", flush=True)
    return trouble is None


def main():
    parser = argparse.ArgumentParser(prog="tests/appliance/run", description=__doc__)
    parser.add_argument("steps", nargs="*", metavar="STEP", help=f"Any of {', '.join(STEPS)}. Default: all.")
    parser.add_argument("--suite", choices=kit.PYTHON_OF, default="trixie")
    parser.add_argument("--cache", type=Path, default=Path.home() / ".cache/glueckhaus-appliance")
    options = parser.parse_args()
    for name in set(options.steps) - set(STEPS):
        parser.error(f"There is no step {name}. Choose from {', '.join(STEPS)}.")
    usual = [name for name in STEPS if options.suite == "trixie" or not name.startswith("card")]
    with Day(options.cache.absolute(), options.suite) as day:
        failed = [name for name in options.steps or usual if not holds(day, name)]
    sys.exit(f"Failed: {', '.join(failed)}." if failed else 0)


if __name__ == "__main__":
    main()
