"""A boot partition, as a FAT image that moves between the laptop and the guest."""

import mmap
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.sd_card import imager

KIBIBYTES = 512 * 1024


class Card:
    def __init__(self, image):
        self.image = image

    def write_with_imager(self):
        with tempfile.TemporaryDirectory() as folder:
            self._write(imager.write_card(Path(folder)))

    def copy(self, other):
        subprocess.run(["cp", "--sparse=always", other.image, self.image], check=True)

    @contextmanager
    def looked_at(self):
        """A copy of its files."""
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run(["mcopy", "-s", "-i", self.image, "::*", folder], check=True)
            yield Path(folder)

    @contextmanager
    def in_laptop(self):
        """The folder at which the laptop sees it, and changes it."""
        with self.looked_at() as drive:
            yield drive
            self._write(drive)

    def read(self, name):
        return subprocess.run(["mtype", "-i", self.image, f"::{name}"], capture_output=True, text=True).stdout

    def holds(self, text):
        """Anywhere, also in a deleted file."""
        with self.image.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            return content.find(text.encode()) >= 0

    def kernel_options(self):
        """Those of cmdline.txt that are not about a Pi's own disk and console."""
        options = [word for word in self.read("cmdline.txt").split() if word.startswith(("ds=", "cfg80211."))]
        return [*options, "systemd.mount-extra=/dev/vdb:/boot/firmware:vfat"]

    def _write(self, folder):
        self.image.unlink(missing_ok=True)
        mkfs = shutil.which("mkfs.vfat") or "/usr/sbin/mkfs.vfat"
        subprocess.run(
            [mkfs, "-F", "32", "-n", "bootfs", "-C", self.image, str(KIBIBYTES)], capture_output=True, check=True
        )
        subprocess.run(["mcopy", "-s", "-i", self.image, *folder.iterdir(), "::"], check=True)
