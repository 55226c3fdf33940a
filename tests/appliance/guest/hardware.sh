#!/bin/bash
# At each boot: a Pi's model name, a GPIO chip, a sound card, three radios, and a USB port for the webcam.
set -euo pipefail

modprobe --all pi_model gpio_sim_irq snd-aloop vhci-hcd
modprobe mac80211_hwsim radios=3

chip=/sys/kernel/config/gpio-sim/pi
mkdir -p "$chip/header"
echo 58 >"$chip/header/num_lines"
printf pinctrl-bcm2711 >"$chip/header/label"
echo 1 >"$chip/live"

ip netns add phone
iw phy phy1 set netns name phone
ip netns add home
iw phy phy2 set netns name home
udevadm settle

/kit/tests/appliance/guest/home.sh

cat >/run/systemd/system/webcam.service <<END_OF_UNIT
[Service]
ExecStart=/usr/bin/python3 /kit/tests/appliance/guest/webcam.py
Nice=-10
END_OF_UNIT
systemctl start --no-block webcam
