"""Nine Men's Morris, Alquerque and Fox and Geese: rules and a computer player, with no I/O."""

from glueckhaus_cam.boardgames.catalogue import start

__all__ = ["start"]
