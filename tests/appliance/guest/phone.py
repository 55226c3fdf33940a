"""A phone: the second radio, with nothing but the printed card. Run it in the network namespace `phone`."""

import subprocess
import urllib.error
from pathlib import Path

from guest.owner import Pages, read_card, sh, wait_for


def join(name, password):
    radio = sh("iw dev | sed -n 's/.*Interface //p'")
    Path("/run/phone.conf").write_text(f'network={{\nssid="{name}"\npsk="{password}"\n}}\n')
    Path("/run/phone-lease").write_text("#!/bin/sh\n[ $1 != bound ] || ip address replace $ip/$mask dev $interface\n")
    sh("install /run/phone-lease /tmp/phone-lease")
    supplicant = subprocess.Popen(["wpa_supplicant", "-qq", "-i", radio, "-c", "/run/phone.conf"])
    link = wait_for("the hotspot", lambda: "Connected" in (link := sh(f"iw dev {radio} link")) and link)
    assert "freq: 2437" in link, f"Not on channel 6: {link}"
    sh(f"busybox udhcpc -i {radio} -s /tmp/phone-lease -f -q -n -t 10")
    print(f"The phone joined {name} on channel 6, as", sh(f"ip -4 -brief address show {radio}").split()[-1])
    return supplicant


def main():
    name, password, pin = read_card()
    supplicant = join(name, password)
    try:
        pages = Pages("http://10.42.0.1")
        assert "<html" in pages.open("/")
        try:
            pages.roll(3, 4)
        except urllib.error.HTTPError as refusal:
            assert refusal.code == 401
        else:
            raise AssertionError("A roll was taken without the PIN.")
        print("It signed in and entered a roll:", pages.sign_in(pin).roll(3, 4)["say"])
    finally:
        supplicant.terminate()


if __name__ == "__main__":
    main()
