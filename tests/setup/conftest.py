from tests.camera.helpers import fake_picamera  # noqa: F401 - A fixture, shared with the camera tests.
