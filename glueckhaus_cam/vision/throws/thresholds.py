"""Every threshold of the watcher, with its unit and its reason."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Thresholds:
    """Times are in seconds, by the frames' own clock. Lengths are in die widths, and areas in die faces."""

    # Noticing motion in a thumbnail.
    widest_field: float = 30  # Die widths across a frame, until a throw has shown the size of a die.
    other_size: float = 1.4  # Dice that differ more from the size expected are followed again at their own.
    least_change: float = 6.0  # Grey levels; above the noise of a dim webcam.
    change_share: float = 0.08  # Of the picture's brightness, on top of that.
    above_noise: float = 4.5  # In a grainy picture, a change is this many times the noise.
    noise_rise: float = 15.0  # Grey levels a second. Noise grows no faster, so one jolt does not pass for it.
    least_area: float = 0.08  # Less is noise, or a crumb.
    noiseless: float = 0.75  # The share of still frames that equal the one before, in a film with no noise.
    frozen: float = 1.0  # A camera that repeats a frame of moving things is waited for this long.

    # Following dice and hands.
    between_looks: float = 0.06  # The motion network sees no more frames than this allows.
    likely: float = 0.5  # The chance from which it is believed of a die,
    perhaps_a_hand: float = 0.35  # and of a hand. To miss one is the graver fault.
    least_hand: float = 1.5  # An area: two fingertips.
    forget_still_floor: float = 0.4  # The remembered floor follows a still picture within about this long,
    forget_moving_floor: float = 4.0  # a moving one within this long,
    slower_if_covered: float = 20.0  # and this many times more slowly where a die or a hand is.
    perhaps_rolling: float = 0.2  # The same of a rolling die where the last look had none. Elsewhere it must be likely.
    tumbling: float = 0.4  # The same of a die that turns over.
    longest_step: float = 5.0  # A rolling die was within this at the last look. Another has only come into sight.
    out_of_sight: float = 0.25  # A rolling die is followed under a hand for this long,
    covered: float = 1.0  # and one at rest for this long. In more time, the hand could turn it over.
    rolls_on: float = 1.2  # A die ends within this of where it was last seen to roll.
    touching: float = 0.8  # From a die's middle to a hand that may hide it,
    fingers: float = 1.7  # and to one that may hold it, with fingertips that the network misses.

    # How a die came to its place.
    same_place: float = 0.6  # Wind moves a die this far, and so does the guess at the middle of a half-hidden one.
    tipped_over: float = 1.5  # A die that tips on to another face ends this near.
    long_roll: float = 0.18  # Less may be such a tip, or a change of light or focus that passes for a tumble.
    picked_up: float = 0.25  # Between lying on the tray and being thrown, a die is gone for longer than this.
    hand_width: float = 4.0  # One hand cannot lay dice further apart at once.
    laying: float = 0.4  # A hand needs at least this long to arrive, lay dice down and leave,
    brief_cover: float = 0.5  # and longer than this to lay them in two places.
    together: float = 0.3  # Dice that come within this time came together.
    start: float = 3.0  # Dice that are uncovered this soon after a start or a pause lay there all along.
    stale: float = 6.0  # A thrown die waits this long for the other, from its rest or the question about it.
    stale_if_cocked: float = 15.0  # The same, once the table has asked for a cocked die to be thrown again.

    # Reading. The reader is costly, so it runs only on dice that have stopped, or a change that is still.
    between_readings: float = 0.2  # At least.
    retry: float = 0.3  # Dice in doubt are read again until their question is due. Noise may have been the cause.
    longest_unread: float = 0.9  # In wind or flickering shade the picture is never still. It is read this often.
    perhaps_a_die: float = 0.7  # The reader's presence, from which a thing makes up the number of dice.
    search_every: int = 6  # Readings without dice, after which a size that was learnt is questioned.

    # Rest, judged by each die's own picture.
    rest: float = 0.25  # Dice lie still this long. A die that rocks on an edge tips over sooner.
    likeness: float = 0.88  # Correlation. A die that has turned by about ten degrees falls below it.
    blurred_likeness: float = 0.8  # The same between a die and a picture of it that was out of focus.
    other_light: float = 0.15  # The share by which a place differs if something covered it.
    dark: float = 0.9  # As a logarithm: less than two fifths of the light.
    slip: float = 0.05  # How far one resting die may seem to move against another.
    twist: float = 0.003  # Radians. A shaking camera also turns, which parts dice that lie far apart.
    patience: float = 2.0  # Something else that still rolls holds a count back no longer than this.

    # Asking, from the moment of rest.
    ask: float = 0.9  # Visitors pick up their dice after little more than a second.
    ask_later: float = 2.0  # The other die may be on its way, and a fly that passes for a pip may leave.
    ask_last: float = 4.0  # Small hands throw one die at a time.
    ask_held: float = 5.0  # The hand may let go.
    too_still: float = 2.0  # No hand that holds dice keeps still for this long.
    broken_rests: int = 3  # Fewer may be the doing of a hand that passes.
    spin_span: float = 3.0  # If all that moves is within this, a die spins or rocks,
    longest_spin: float = 8.0  # and is waited for this long.


THRESHOLDS = Thresholds()
