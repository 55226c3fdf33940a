"""The errors that reach a person. Each message is one line that names the cause and the cure."""


class GlueckhausError(Exception):
    """The root of every error that is shown without a traceback."""


class BadInputError(GlueckhausError):
    """A file, flag or request that cannot be used as it is."""


class DeviceError(GlueckhausError):
    """A camera, speaker, light or button that is missing, busy or broken."""
