"""A Raspberry Pi in a folder. Its PATH holds only mocks and plain file tools, so no test can reach the real system."""

import shutil
import subprocess
import sys
from pathlib import Path

SYSTEMD = Path(__file__).parents[2] / "systemd"
FILE_TOOLS = "basename cat chmod cp cut date dirname find grep head ln mkdir mktemp mv readlink rm sed shred touch tr"
BOOT_CONFIG = "camera_auto_detect=1\n[cm4]\notg_mode=1\n"

# Each mock records its call, fails if a test asked for that, and then runs its line here.
MOCKS = {
    # Without PRETEND_HOME there is always a cable. With it, the internet is reached only by joining the home Wi-Fi.
    "apt-get": '[[ -z $PRETEND_HOME ]] || { [[ $PRETEND_HOME == online ]] && grep -q "up 4321" "$PRETEND_CALLS"; }',
    "dpkg": "",
    "journalctl": "",
    "getconf": 'echo "${PRETEND_BITS:-64}"',
    "sleep": '(($(grep -c ^sleep "$PRETEND_CALLS") < 8)) || kill $PPID',  # The owner gives up.
    "update-alternatives": '[[ $1 != --list ]] || printf "%s\\n" $PRETEND_FIRMWARE',
    "chown": "",
    "sync": "",
    "usermod": "",
    "hostname": "echo dicepi",
    "id": 'echo "${PRETEND_UID:-0}"',
    "useradd": 'echo "${!#}:x:999:999:::" >>"$GLUECKHAUS_ROOT/etc/passwd"',
    "getent": 'grep "^$2:" "$GLUECKHAUS_ROOT/etc/$1"',
    "runuser": 'shift 3; exec "$@"',
    "setpriv": 'while [[ $1 != -- ]]; do shift; done; shift; exec "$@"',
    "raspi-config": '[[ $2 != get_wifi_country ]] || echo "$PRETEND_COUNTRY"',
    "nmcli": """
        case ${!#} in
            device) printf "%s\\n" "ethernet:connected:Wired" "$PRETEND_WIFI" "wifi-p2p:idle:" ;;
            show) printf "%s\\n" 802-11-wireless:1234:glueckhaus-cam ethernet:99:Wired 802-11-wireless:4321:Home ;;
            4321) [[ $PRETEND_HOME != away ]] ;;
        esac
    """,
    # A broken version changes the data before it fails.
    "systemctl": """
        [[ $1 == *start && -e $GLUECKHAUS_ROOT/opt/glueckhaus-cam/current/broken ]] || exit 0
        echo "a newer format" >"$GLUECKHAUS_ROOT/var/lib/glueckhaus-cam/log.sqlite"
        touch "$GLUECKHAUS_ROOT/var/lib/glueckhaus-cam/log.sqlite-wal"
        exit 1
    """,
    "venv-python": f'[[ $2 != glueckhaus_cam.* ]] || PYTHONPATH="{SYSTEMD.parent}" "{sys.executable}" "$@"',
    "venv-glueckhaus-cam": 'echo "$* $STATE_DIRECTORY $GLUECKHAUS_ADDRESS $GLUECKHAUS_WIFI $GLUECKHAUS_WIFI_PASSWORD"',
    "system-python": f"""
        [[ $2 == venv ]] || exec "{sys.executable}" "$@"
        mkdir -p "$4/bin"
        cp "$PATH/venv-python" "$4/bin/python"
        cp "$PATH/venv-glueckhaus-cam" "$4/bin/glueckhaus-cam"
        [[ -z $PRETEND_BROKEN ]] || touch "$4/broken"
    """,
}
MOCK = """#!/bin/bash
call="{name} $*"
echo "$call" >>"$PRETEND_CALLS"
if [[ -n $PRETEND_FAILING && $call == *"$PRETEND_FAILING"* ]]; then echo "{name} failed" >&2; exit 1; fi
if [[ -n $PRETEND_CUT && $(grep -c "$PRETEND_CUT" "$PRETEND_CALLS") == "${{PRETEND_CUT_AT:-1}}" ]]; then kill -9 0; fi
{body}
"""


class PretendPi:
    def __init__(self, folder):
        self.root, self._tools, self._calls = folder / "root", folder / "tools", folder / "calls"
        self._tools.mkdir()
        for tool in FILE_TOOLS.split():
            (self._tools / tool).symlink_to(shutil.which(tool))
        for name, body in MOCKS.items():
            (self._tools / name).write_text(MOCK.format(name=name, body=body))
            (self._tools / name).chmod(0o755)
        self.write("etc/os-release", "ID=debian\nVERSION_CODENAME=bookworm\n")
        self.write("etc/passwd", "owner:x:1000:1000::/home/owner:/bin/bash\n")
        self.write("etc/group", "video:x:44:\naudio:x:29:\ngpio:x:993:\n")
        self.write("boot/firmware/config.txt", BOOT_CONFIG)
        self.write("home/owner/.profile", "")
        self.write("usr/bin/python3", (self._tools / "system-python").read_text()).chmod(0o755)

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def read(self, name):
        return (self.root / name).read_text()

    def files(self):
        return {path: path.read_bytes() for path in self.root.rglob("*") if path.is_file()}

    def install(self, *options, **pretend):
        return self.run(SYSTEMD / "install.sh", *options, **pretend)

    def boot(self, **pretend):
        """What the unit of a prepared card does."""
        return self.run("/bin/bash", self.root / "boot/firmware/glueckhaus/install-from-card.sh", **pretend)

    def run(self, *command, wifi="wifi:connected:Home: upstairs", country="DE", **pretend):
        self._calls.write_text("")
        pretend |= {"wifi": wifi, "country": country, "calls": self._calls}
        environment = {"PATH": str(self._tools), "GLUECKHAUS_ROOT": str(self.root), "SUDO_USER": "owner"}
        environment |= {"SUDO_UID": "1000", "SUDO_GID": "1000"}
        environment |= {f"PRETEND_{name.upper()}": str(value) for name, value in pretend.items()}
        # A power cut kills the process group, so the command gets one of its own.
        return subprocess.run(
            command, env=environment, cwd=self.root, capture_output=True, text=True, timeout=300, start_new_session=True
        )

    def calls(self, program):
        """What the last command asked of one program."""
        lines = self._calls.read_text().splitlines()
        return [line.removeprefix(f"{program} ") for line in lines if line.startswith(f"{program} ")]
