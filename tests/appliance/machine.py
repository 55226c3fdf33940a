"""The guest under QEMU: one emulated core, and no network card."""

import os
import select
import shlex
import subprocess

SILENCE_SECONDS = 3600  # The steps time themselves by the guest's clock. This only catches a guest that has crashed.
BOOT_SECONDS = 1800
KERNEL_OPTIONS = (
    "root=/dev/vda console=ttyS0 quiet panic=-1",
    "modprobe.blacklist=snd_usb_audio",  # The step for sound loads it.
    "norandmaps",  # QEMU translates a program anew whenever it lies at another address.
    "mitigations=off init_on_alloc=0 lsm=capability cryptomgr.notests udev.children_max=2",  # For a quicker boot.
    "systemd.mask=modprobe@drm.service systemd.mask=serial-getty@ttyS0.service",
)


class StepError(Exception):
    pass


def in_guest(name, *arguments, module="steps"):
    return shlex.join(["python3", "-m", f"guest.{module}", name, *arguments])


class Machine:
    """A guest that boots when it is first asked to do something. Its disk holds only what differs from `base`."""

    def __init__(self, folder, disk, base, card=None):
        self._folder, self._disk, self._base, self.card = folder, folder / disk, base, card
        self.home = "online"  # What a guest with a card finds at its next boot: see guest/home.sh.
        self._line = folder / "line"
        self._qemu = None

    def wipe(self):
        self.cut_power()
        kind = "qcow2" if self._base.endswith(".qcow2") else "raw"
        subprocess.run(
            ["qemu-img", "create", "-q", "-f", "qcow2", "-F", kind, "-b", self._base, self._disk], check=True
        )

    @property
    def is_on(self):
        return self._qemu is not None and self._qemu.poll() is None

    def _boot(self):
        if not self._disk.exists():
            raise StepError("Run the step install first.")
        ends = [self._line.with_suffix(end) for end in (".in", ".out")]
        for end in ends:
            end.unlink(missing_ok=True)
            os.mkfifo(end)
        self._orders, self._answers = (end.open("r+b", buffering=0) for end in ends)
        self._qemu = subprocess.Popen(self._command(), stdin=subprocess.DEVNULL)
        while self._read(BOOT_SECONDS) != "@ready":
            pass

    def shut_down(self):
        if self.is_on:
            self._orders.write(b"systemctl poweroff\n")
            self.wait_until_off()

    def lines(self, command):
        """Each line that a command prints in the guest, as it comes."""
        if not self.is_on:
            self._boot()
        self._orders.write(f"{command}\n".encode())
        while not (line := self._read()).startswith("@exit "):
            yield line
        if line != "@exit 0":
            raise StepError(f"This failed in the guest: {command}")

    def run(self, command):
        for line in self.lines(command):
            if line:
                print(f"    {line}", flush=True)

    def cut_power(self):
        """Whatever the guest has not yet written to its disk is lost."""
        if self.is_on:
            self._qemu.kill()
            self._qemu.wait()

    def wait_until_off(self, seconds=BOOT_SECONDS):
        try:
            self._qemu.wait(seconds)
        except subprocess.TimeoutExpired:
            raise StepError("The guest did not power off.") from None

    def unread_lines(self):
        while select.select([self._answers], [], [], 0)[0]:
            try:
                yield self._read()
            except StepError:  # Half a line.
                return

    def _read(self, seconds=SILENCE_SECONDS):
        line, silent = b"", 0
        while not line.endswith(b"\n"):
            if select.select([self._answers], [], [], 1)[0]:
                line += self._answers.read(1)
            elif self._qemu.poll() is not None or (silent := silent + 1) > seconds:
                raise StepError(f"The guest has stopped. See {self._folder}/console.log")
        return line.decode(errors="replace").rstrip()

    def _command(self):
        folder, card = self._folder, self.card
        of_card = [*card.kernel_options(), f"home={self.home}"] if card else ["cloud-init=disabled"]
        return [
            *("qemu-system-x86_64", "-nodefaults", "-nic", "none", "-display", "none", "-no-reboot"),
            # The guest's clock counts a nanosecond an instruction, so a busy host cannot trip the table's timeouts.
            *("-accel", "tcg", "-icount", "shift=0"),
            *("-machine", "q35,sata=off,smbus=off,i8042=off", "-cpu", "Nehalem", "-m", "1G"),
            *("-kernel", folder / "kernel", "-initrd", folder / "initrd"),
            *("-append", " ".join([*KERNEL_OPTIONS, *of_card])),
            *("-serial", f"file:{folder}/console.log", "-device", "virtio-rng-pci"),
            *("-drive", f"file={self._disk},if=virtio"),
            *(("-drive", f"file={card.image},format=raw,if=virtio") if card else ()),
            *("-virtfs", f"local,path={folder}/kit,mount_tag=kit,security_model=none,readonly=on"),
            *("-chardev", f"pipe,id=line,path={self._line}", "-device", "virtio-serial"),
            *("-device", "virtserialport,chardev=line,name=host"),
            # A USB speaker, whose driver is loaded only by the step that needs it.
            *("-audiodev", "none,id=nowhere", "-device", "qemu-xhci", "-device", "usb-audio,audiodev=nowhere"),
        ]
