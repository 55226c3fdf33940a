"""Every threshold of the watcher, with its unit and its reason."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Thresholds:
    """Times are in seconds, by the frames' own clock. Lengths are in die widths, and areas in die faces."""

    # Noticing motion in a thumbnail.
    widest_field: float = 30  # Die widths across a frame, until a throw has shown the size of a die.
    least_change: float = 6.0  # Grey levels; above the noise of a dim webcam.
    change_share: float = 0.08  # Of the picture's brightness, on top of that.
    above_noise: float = 4.5  # In a grainy picture, a change is this many times the noise.
    noise_rise: float = 15.0  # Grey levels a second. Noise grows no faster, so one jolt does not pass for it.
    least_area: float = 0.08  # Less is noise, or a crumb.
    noiseless: float = 0.75  # The share of still frames that equal the one before, in a film with no noise.
    frozen: float = 1.0  # A camera that repeats a frame of moving things is waited for this long.


THRESHOLDS = Thresholds()
