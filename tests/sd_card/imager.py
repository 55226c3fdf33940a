"""The boot partition of Raspberry Pi OS Lite, as Imager 2 leaves it."""

import hashlib

INSTANCE = "rpi-imager-1764500000000"
HOME_KEY = hashlib.pbkdf2_hmac("sha1", b"a home password", b"Home: upstairs", 4096, 32).hex()
KERNEL_OPTIONS = (
    "console=serial0,115200 console=tty1 root=PARTUUID=4d3c2b1a-02 rootfstype=ext4 fsck.repair=yes rootwait"
)
USER_DATA = """\
#cloud-config
hostname: glueckhaus
manage_etc_hosts: true
packages:
- avahi-daemon
apt:
  conf: |
    Acquire {
      Check-Date "false";
    };
timezone: Europe/Berlin
users:
- name: owner
  groups: users,adm,audio,video,gpio,spi,i2c,sudo
  shell: /bin/bash
  lock_passwd: false
  passwd: "$5$pretend$NotTheHashOfAnyPassword.0123456789abcdefghi"
enable_ssh: true
runcmd:
  - [ sh, -c, "echo 'from Imager' >>/var/tmp/imager-ran" ]
"""
NETWORK_CONFIG = f"""\
network:
  version: 2
  wifis:
    wlan0:
      dhcp4: true
      regulatory-domain: "DE"
      access-points:
        "Home: upstairs":
          password: "{HOME_KEY}"
      optional: true
"""
FILES = {
    "config.txt": "camera_auto_detect=1\narm_64bit=1\n",
    "cmdline.txt": f"{KERNEL_OPTIONS} resize cfg80211.ieee80211_regdom=DE ds=nocloud;i={INSTANCE}",
    "issue.txt": "Raspberry Pi reference 2025-12-04\n",
    "kernel8.img": "a kernel",
    "kernel_2712.img": "a kernel",
    "bcm2711-rpi-4-b.dtb": "a device tree",
    "start4.elf": "firmware",
    "meta-data": f"instance-id: {INSTANCE}\n",
    "user-data": USER_DATA,
    "network-config": NETWORK_CONFIG,
}


def write_card(drive, changes=None):
    """`changes` gives other contents, or None for a file that is not there."""
    drive.mkdir(parents=True, exist_ok=True)
    for name, text in (FILES | (changes or {})).items():
        if text is not None:
            (drive / name).write_bytes(text.encode())
    return drive


def boot_once(drive):
    """A Pi grows its second partition at the first start, and strikes that off."""
    options = drive / "cmdline.txt"
    options.write_text(options.read_text().replace(" resize", ""))
