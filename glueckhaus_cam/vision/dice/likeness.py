"""How alike two dice look, however each is turned. No network is involved, so any kind of face can be compared."""

import cv2
import numpy as np

from glueckhaus_cam.vision.dice.lesson_file import CLOSE_PX
from glueckhaus_cam.vision.dice.networks import Array, middle_value, square_about
from glueckhaus_cam.vision.dice.reading import Frame

CLOSE_DIE_PX = CLOSE_PX // 3  # The side of the die in the middle of a close crop.
MIDDLE = (CLOSE_PX - 1) / 2 * (1 + 1j)
RADII = (np.arange(8) + 0.5) / 8 * 0.48  # Die widths. The face is sampled on these rings,
TURNS = 48  # at this many places each.
HARMONICS = 14  # Waves around a ring. Finer ones are noise.
BLUR_PX = 1.1
RINGS = RADII[:, None] * np.exp(2j * np.pi * np.arange(TURNS) / TURNS) * CLOSE_DIE_PX
WEIGHTS = np.sqrt(RADII) * np.minimum(1, (1.08 - RADII / 0.48) * 4)  # By area, but less where the face may end.
# A die's middle and size are known only roughly, so it is compared in several places and sizes.
SHIFTS = [complex(x, y) * 0.045 * CLOSE_DIE_PX for x in range(-2, 3) for y in range(-2, 3) if x * x + y * y < 8]
PLACINGS = np.array([RINGS * zoom + shift for zoom in (0.9, 1, 1.1) for shift in SHIFTS])
DARK_OFFSET = 12  # Grey levels. Added before colours are divided, since darker ones are mostly noise.


def close_crop(frame: Frame, place: complex, size: float) -> Frame:
    return square_about(frame, place, CLOSE_DIE_PX / size, CLOSE_PX)


def pattern(crop: Frame) -> Array:
    """The face in a close crop, as `likenesses` takes it."""
    face: Array = _spectra(crop, RINGS[None])[..., 0]
    return face


def likenesses(crop: Frame, patterns: Array) -> Array:
    """The correlation of the face in a close crop with each pattern, at the best turn and placing. 1 is the most."""
    products = patterns.conj().transpose(1, 0, 2) @ _spectra(crop, PLACINGS)
    angles = np.outer(np.arange(TURNS), np.arange(HARMONICS)) * 2 * np.pi / TURNS
    waves = np.hstack([np.cos(angles), -np.sin(angles)]).astype(np.float32)
    turned = waves @ np.concatenate([products.real, products.imag]).reshape(2 * HARMONICS, -1)
    best: Array = turned.max(0).reshape(len(patterns), -1).max(1)
    return best


def tint(crop: Frame) -> Array:
    """The face's colour against the floor's, as a logarithm, which a change of light leaves as it is."""
    face, floor = (middle_value(_sampled(crop, rings).reshape(-1, 3)) for rings in (RINGS[3:7], RINGS[5:] * 2.4))
    ratio: Array = np.log((face.astype(float) + DARK_OFFSET) / (floor.astype(float) + DARK_OFFSET))
    return ratio


def _sampled(picture: Array, places: Array) -> Array:
    flat = (places + MIDDLE).reshape(-1, TURNS).astype(np.complex64)
    return cv2.remap(picture, flat.real.copy(), flat.imag.copy(), cv2.INTER_LINEAR)


def _spectra(crop: Frame, placings: Array) -> Array:
    """Harmonics × (rings and colours) × placings. Each placing has length 1, and its uneven lighting is removed."""
    samples = _sampled(cv2.GaussianBlur(crop.astype(np.float32), (0, 0), BLUR_PX), placings)
    rings = samples.reshape(len(placings), len(RADII), TURNS, 3).transpose(2, 1, 3, 0)
    waves = np.exp(-2j * np.pi * np.outer(np.arange(HARMONICS), np.arange(TURNS)) / TURNS).astype(np.complex64)
    spectra = (waves @ rings.reshape(TURNS, -1)).reshape(HARMONICS, len(RADII), -1)
    spectra *= WEIGHTS.astype(np.float32)[:, None]
    for harmonic, powers in ((0, (0, 2)), (1, (1,))):  # Brightness, darkening towards the edge, and a slope.
        lighting = np.linalg.qr(np.column_stack([WEIGHTS * RADII**power for power in powers]))[0]
        spectra[harmonic] -= lighting @ (lighting.T @ spectra[harmonic])
    spectra[1:] *= 2**0.5  # Each also stands for its mirror image, which is left out.
    spectra = spectra.reshape(HARMONICS, -1, len(placings))
    scaled: Array = spectra / (np.linalg.norm(spectra, axis=(0, 1)) + 1e-3)
    return scaled
