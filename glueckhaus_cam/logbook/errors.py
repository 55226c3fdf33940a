"""What can go wrong with the log."""

from glueckhaus_cam.errors import GlueckhausError


class RepeatedCommandError(GlueckhausError):
    """A command whose id is in the log already. Nothing was stored."""


class StorageError(GlueckhausError):
    """The disk did not take or give what was asked. Nothing was stored."""


class DiskFullError(StorageError):
    """There may be no room left."""


class DamagedLogError(StorageError):
    """The database file is not as it was written."""
