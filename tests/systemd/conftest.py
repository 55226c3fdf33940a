import socket
import tempfile

import pytest


@pytest.fixture
def listener():
    """A socket like the one that systemd listens on. Its path must be short, which `tmp_path` is not."""
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(f"{folder}/notify")
        yield listener
