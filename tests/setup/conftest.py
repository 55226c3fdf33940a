from tests.camera.helpers import ribbon  # noqa: F401 - A fixture, shared with the camera tests.
