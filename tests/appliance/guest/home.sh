#!/bin/bash
# The owner's home: a Wi-Fi router on the third radio, and behind it a server for apt and pip that stands for the internet.
# The kernel option home= is online, away, or late: the internet comes only once the Pi has missed it.
set -euo pipefail
home=$(grep -oP 'home=\K\w+' /proc/cmdline || true)
[[ -n $home ]] || exit 0
at_home() { systemd-run --quiet --property NetworkNamespacePath=/run/netns/home "$@"; }

mkdir /run/home
ln -s /srv/apt /kit/wheels /run/home
echo 'deb [trusted=yes] http://192.168.7.1/apt ./' >/etc/apt/sources.list
printf '%s\n' '[global]' 'no-index = true' 'find-links = http://192.168.7.1/wheels/' 'trusted-host = 192.168.7.1' \
    >/etc/pip.conf
[[ $home != away ]] || exit 0
printf '%s\n' 'network={' 'ssid="Home: upstairs"' 'psk="a home password"' mode=2 frequency=2412 key_mgmt=WPA-PSK \
    proto=RSN pairwise=CCMP group=CCMP '}' >/run/home/router.conf
printf '%s\n' 'interface wlan2' 'start 192.168.7.20' 'end 192.168.7.40' 'max_leases 20' 'opt subnet 255.255.255.0' \
    'opt router 192.168.7.1' 'lease_file /run/home/leases' >/run/home/dhcp.conf
ip -netns home address add 192.168.7.1/24 dev wlan2
ip -netns home link set wlan2 up
at_home wpa_supplicant -qq -i wlan2 -c /run/home/router.conf
at_home busybox udhcpd -f /run/home/dhcp.conf
outage=true
[[ $home != late ]] || outage='until grep -qs no-internet /boot/firmware/glueckhaus/status.txt; do sleep 2; done; sleep 10'
at_home sh -c "$outage; exec busybox httpd -f -h /run/home"
