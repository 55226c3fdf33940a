"""How long the watcher waits for each thing."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Timings:
    """All in seconds, by the frames' own clock."""

    # Reading. The networks are costly, so they run only on a picture that has changed and is quiet.
    quiet: float = 0.06  # With nothing moving, before a change is read.
    between_readings: float = 0.2  # At least.
    retry: float = 0.3  # Dice in doubt are read again until their question is due. Noise may have been the cause.
    longest_unread: float = 0.6  # In wind or flickering shade the picture is never quiet. It is read this often.

    # Counting.
    rest: float = 0.25  # Dice lie still this long. A die that rocks on an edge tips over sooner.
    rolling: float = 0.12  # Since anything rolled on the tray. It may be a third die.
    patience: float = 0.9  # A wasp or a flapping shadow holds a count back no longer than this.
    pick_up: float = 0.5  # A die that is picked up and thrown is out of sight for at least this long.
    stale: float = 6.0  # A thrown die waits this long for the other, from its rest or the question about it.
    stale_if_cocked: float = 15.0  # The same, once the table has asked for a cocked die to be thrown again.

    # Asking, from the moment of rest.
    ask: float = 0.9  # Visitors pick up their dice after little more than a second.
    ask_missing: float = 2.0  # The other die may be on its way.
    ask_held: float = 2.0  # The hand may let go.
    ask_not_all_thrown: float = 4.0  # Small hands throw one die at a time.
    ask_restless: float = 1.0  # From the first reading of dice that never look still.
    frozen: float = 1.0  # A camera that repeats a frame of moving dice is waited for this long.
    longest_spin: float = 8.0  # A die that moves on a quiet tray is spinning, and is waited for.

    # Remembering.
    start: float = 3.0  # Dice that are uncovered this soon after a start or a pause lay there all along.
    every_frame: float = 4.0  # The frames of this long ago are kept, to show how the dice came.
    memory: float = 30.0  # One frame a second is kept for this long.


TIMINGS = Timings()
