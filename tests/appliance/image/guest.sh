#!/bin/bash
# guest.sh SUITE FOLDER: makes the guest's disk, kernel and initrd in FOLDER. Needs root and the internet.
set -euo pipefail
suite=$1 folder=$2 root=$2/debian
here=$(dirname "$(readlink -f "$0")")

like_a_pi=linux-image-amd64,systemd-sysv,udev,dbus,kmod,sudo,e2fsprogs,procps,python3,network-manager,wpasupplicant
like_a_pi+=,wireless-regdb,iw,iproute2,nftables,ca-certificates,libpam-systemd
[[ $suite == bookworm ]] || like_a_pi+=,cloud-init,netplan.io
for_the_steps=busybox,poppler-utils,zstd
# The installer would take long to unpack OpenCV's hundreds of packages under emulation.
to_save_time=python3-opencv
for_building=linux-headers-amd64,linux-source,make,xz-utils,apt-utils

inside() {
    # shellcheck disable=SC2016 # The inner shell expands these.
    unshare --mount --pid --fork sh -c 'mount -t proc proc "$0/proc" && exec chroot "$0" "$@"' "$root" \
        /usr/bin/env -i PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 "$@"
}

rm -rf "$root"
mkdir -p "$folder"
# shellcheck disable=SC2016 # mmdebstrap gives each hook the folder as $1.
mmdebstrap --variant=apt --include="$like_a_pi,$for_the_steps,$to_save_time,$for_building" \
    --dpkgopt=force-unsafe-io --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/man/*' \
    --setup-hook='mkdir -p "$1/etc/initramfs-tools/conf.d"; echo MODULES=list >"$1/etc/initramfs-tools/conf.d/small"' \
    --skip=cleanup/apt/lists "$suite" "$root" "deb http://deb.debian.org/debian $suite main"

cp /etc/hosts /etc/resolv.conf "$root/etc"
cp -r "$here" "$root/tmp/image"
python3 -m pip download --quiet --no-deps --no-binary lgpio --dest "$root/tmp" lgpio==0.2.2.0
inside bash /tmp/image/build.sh
inside bash <"$here/configure.sh"

cp "$root"/boot/vmlinuz-* "$folder/kernel"
cp "$root"/boot/initrd.img-* "$folder/initrd"
mkfs.ext4 -q -F -E lazy_itable_init=0,lazy_journal_init=0 -d "$root" "$folder/disk.draft" 8G
mv "$folder/disk.draft" "$folder/disk.img"
rm -rf "$root"
