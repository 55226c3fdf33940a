#!/bin/bash
# Runs inside the new guest's folder. Compiles what Debian lacks, and then removes the compiler: a Pi has none.
set -euo pipefail
export DEBIAN_FRONTEND=noninteractive
kernel=$(basename /lib/modules/*)

# The kernel's own simulated GPIO chip, which Debian leaves out, and the link to a Pi's model name.
build_modules() {
    mkdir -p /tmp/modules && cd /tmp/modules
    tar --extract --file /usr/src/linux-source-*.tar.xz --transform 's|.*/||' --wildcards \
        '*/kernel/irq/irq_sim.c' '*/drivers/gpio/gpio-sim.c' '*/drivers/gpio/gpiolib.h'
    sed -i 's/handle_simple_irq(irq_to_desc(irqnum))/generic_handle_irq(irqnum)/' irq_sim.c # Modules may not call that.
    cp /tmp/image/pi_model.c .
    printf '%s\n' 'obj-m := gpio_sim_irq.o pi_model.o' 'gpio_sim_irq-y := gpio-sim.o irq_sim.o' >Kbuild
    make -C "/lib/modules/$kernel/build" M="$PWD" modules
    install -D --target-directory "/lib/modules/$kernel/extra" ./*.ko
    # Unpacking these would take a good part of each boot.
    cd "/lib/modules/$kernel/kernel"
    find drivers/usb drivers/media/{common,mc,usb/uvc,v4l2-core} net sound/{core,usb} -name '*.ko.xz' -exec unxz {} +
    depmod "$kernel"
}

# package NAME: the files in /tmp/NAME, as a package in the guest's own apt repository.
package() {
    mkdir -p "/tmp/$1/DEBIAN" /srv/apt
    printf '%s\n' "Package: $1" "Version: 1" "Architecture: all" "Maintainer: none" "Description: a stand-in" \
        >"/tmp/$1/DEBIAN/control"
    dpkg-deb --build "/tmp/$1" /srv/apt
}

# The real lgpio, from its source, and a picamera2 that finds no ribbon camera.
build_pi_packages() {
    local libraries=usr/lib/python3/dist-packages
    apt-get install --yes --no-install-recommends swig gcc python3-dev python3-setuptools
    mkdir -p "/tmp/python3-lgpio/$libraries" "/tmp/python3-picamera2/$libraries"
    cd /tmp && tar --extract --file lgpio-*.tar.gz && cd lgpio-*/
    PYPI=1 CFLAGS=-std=gnu17 python3 setup.py build_ext --inplace
    cp lgpio.py _lgpio*.so "/tmp/python3-lgpio/$libraries"
    package python3-lgpio
    echo 'class Picamera2: global_camera_info = list' >"/tmp/python3-picamera2/$libraries/picamera2.py"
    package python3-picamera2
}

remove_compiler() {
    apt-get purge --yes --auto-remove swig gcc make python3-dev python3-setuptools 'linux-headers-*' 'linux-source*'
    apt-get clean
}

# The guest has no network, so what the installer asks apt for lies on its disk.
fill_repository() {
    apt-get install --yes --download-only --no-install-recommends \
        python3-pil python3-spidev python3-venv alsa-utils libsndfile1 espeak-ng dnsmasq-base polkitd
    mv /var/cache/apt/archives/*.deb /srv/apt
    cd /srv/apt && apt-ftparchive packages . >Packages
    echo 'deb [trusted=yes] file:/srv/apt ./' >/etc/apt/sources.list
    rm -rf /var/lib/apt/lists/* /tmp/*
}

build_modules
build_pi_packages
remove_compiler
fill_repository
