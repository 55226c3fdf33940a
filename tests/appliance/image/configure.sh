#!/bin/bash
# Runs inside the new guest's folder. Makes it look like a fresh Raspberry Pi OS, with one user and a line to the host.
set -euo pipefail

# write FILE LINE...
write() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' "${@:2}" >"$1"
}

write /etc/hostname glueckhaus
write /etc/hosts '127.0.0.1 localhost glueckhaus'
write /etc/resolv.conf
write /etc/fstab '/dev/vda / ext4 defaults,noatime 0 1' 'kit /kit 9p trans=virtio,ro,msize=512000 0 0'
write /etc/pip.conf '[global]' 'no-index = true' 'find-links = /kit/wheels'
rm -f /etc/dpkg/dpkg.cfg.d/99mmdebstrap
mkdir -p /kit
for group in gpio spi i2c; do groupadd --system --force "$group"; done
id owner &>/dev/null || useradd --create-home --shell /bin/bash --groups sudo,adm owner
write /etc/sudoers.d/owner 'owner ALL=(ALL) NOPASSWD: ALL'

# What Raspberry Pi OS has and Debian lacks.
write /boot/firmware/config.txt camera_auto_detect=1
write /usr/lib/device-tree/model 'Raspberry Pi 4 Model B Rev 1.1'
mkdir -p /usr/lib/device-tree/system
printf '\x00\xc0\x31\x11' >/usr/lib/device-tree/system/linux,revision
write /etc/udev/rules.d/99-gpio.rules 'SUBSYSTEM=="gpio", GROUP="gpio", MODE="0660"'
write /usr/lib/systemd/journald.conf.d/40-rpi-volatile-storage.conf '[Journal]' 'Storage=volatile'
# shellcheck disable=SC2016 # These are lines of other scripts.
{
    write /usr/bin/vcgencmd '#!/bin/sh' '[ "$1" = get_throttled ] && echo throttled=0x0 || echo temp=45.0'
    write /usr/bin/raspi-config '#!/bin/sh' \
        '[ "$2" = get_wifi_country ] && exec cat /etc/wifi-country' 'echo "$3" >/etc/wifi-country; iw reg set "$3"'
}
chmod +x /usr/bin/vcgencmd /usr/bin/raspi-config

# cloud-init reads only the boot partition, and leaves the network to NetworkManager.
write /etc/cloud/cloud.cfg.d/99-pi.cfg 'datasource_list: [NoCloud, None]' \
    'datasource: {NoCloud: {seedfrom: "file:///boot/firmware/"}}' 'ssh_deletekeys: false' 'ssh_genkeytypes: []' \
    'system_info: {network: {renderers: [netplan], activators: [netplan]}}'
write /etc/systemd/system/cloud-init-main.service.d/boot.conf '[Unit]' 'RequiresMountsFor=/boot/firmware'
write /etc/netplan/00-renderer.yaml 'network: {version: 2, renderer: NetworkManager}'
chmod 600 /etc/netplan/00-renderer.yaml

write /etc/systemd/system/hardware.service '[Unit]' 'Before=NetworkManager.service glueckhaus-cam.service' \
    '[Service]' 'Type=oneshot' 'RemainAfterExit=yes' 'ExecStart=/kit/tests/appliance/guest/hardware.sh' \
    '[Install]' 'WantedBy=multi-user.target'
write /etc/systemd/system/host-line.service '[Unit]' 'After=hardware.service' \
    '[Service]' 'ExecStart=/kit/tests/appliance/guest/host-line.sh' '[Install]' 'WantedBy=multi-user.target'
systemctl enable hardware.service host-line.service
systemctl mask apt-daily.timer apt-daily-upgrade.timer NetworkManager-wait-online.service

# Loaded later, 9pnet_virtio is now and then not ready when /kit is mounted.
write /etc/initramfs-tools/modules virtio_pci virtio_blk ext4 crc32c_generic 9pnet_virtio 9p
write /etc/initramfs-tools/conf.d/fsck FSTYPE=ext4
update-initramfs -u
