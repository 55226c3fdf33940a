import pytest

from glueckhaus_cam.vision.reader import Reader


@pytest.fixture(scope="session")
def reader():
    return Reader()
