"""The one command that we add to what Imager has asked of cloud-init."""

import re
import secrets
from pathlib import Path

import yaml

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.sd_card.boot_partition import OUR_FOLDER, WRITE_AGAIN, read_boot_file

HEADER = "#cloud-config"
UNIT = "glueckhaus-card.service"
ON_PI = f"/boot/firmware/{OUR_FOLDER}"
# It goes under bootcmd, which runs at every start. runcmd runs once, even if the power is cut.
COMMAND = (
    f"if [ -f {ON_PI}/program.zip ]; then install -m 644 {ON_PI}/{UNIT} /etc/systemd/system"
    f" && systemctl enable --now --no-block {UNIT}; fi"
)


def changed_files(drive: Path) -> dict[str, str]:
    """The new text of each file that must change, in the order in which to write them."""
    before = read_boot_file(drive / "user-data")
    try:
        after = _with_command(before if before.strip() else HEADER)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise BadInputError(f"{drive / 'user-data'} is not as Imager writes it. {WRITE_AGAIN}.") from error
    return {} if after == before else _as_new_instance(drive) | {"user-data": after}


def _with_command(text: str) -> str:
    """Only the key bootcmd is written anew. Everything else stays, letter for letter."""
    config = yaml.safe_load(text) or {}
    commands = (config.get("bootcmd") or []) if isinstance(config, dict) else None
    if not text.lstrip().startswith(HEADER) or not isinstance(commands, list):
        raise ValueError("not a cloud-config")
    if COMMAND in commands:
        return text
    ours = {"bootcmd": [*commands, COMMAND]}
    document = yaml.compose(text, yaml.SafeLoader)
    for key, value in document.value if document else ():
        if key.value == "bootcmd":
            text = text[: key.start_mark.index] + text[value.end_mark.index :]
    text = text.removesuffix("\n") + "\n" + yaml.safe_dump(ours, width=len(COMMAND) * 2)
    if yaml.safe_load(text) != config | ours:
        raise ValueError("cannot be added to")
    return text


def _as_new_instance(drive: Path) -> dict[str, str]:
    """A Pi that has started once keeps a copy of its user-data, and reads the file again only under a new id."""
    options, meta_data = read_boot_file(drive / "cmdline.txt"), read_boot_file(drive / "meta-data")
    if "resize" in options.split():  # The first start removes this word.
        return {}
    instance = f"glueckhaus-{secrets.token_hex(6)}"
    return {
        "meta-data": re.sub(r"(?m)^instance-id:.*", f"instance-id: {instance}", meta_data),
        "cmdline.txt": re.sub(r"(\bds=nocloud\S*?;i=)[^;\s]+", rf"\g<1>{instance}", options),
    }
