import pytest

from glueckhaus_cam.vision.dice.reader import Reader


@pytest.fixture(scope="session")
def reader():
    return Reader()
