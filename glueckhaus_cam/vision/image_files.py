"""Picture files as people have them, as frames."""

import warnings
from contextlib import closing
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.limits import MAX_PICTURE_BYTES, MAX_PICTURE_PIXELS
from glueckhaus_cam.vision.dice.reading import Frame

STRIP_ROWS = 256  # Converted at a time. Whole copies of the largest picture would not fit a Pi's memory.
FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "GIF", "PPM")
HEIC_SUFFIXES = {".heic", ".heif", ".hif"}
SUFFIXES = {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".bmp", ".tif", ".tiff", ".gif", ".ppm", ".pgm"} | HEIC_SUFFIXES
REFUSED_SUFFIXES = {".avif"}  # In a folder, such a picture is named rather than passed over.


def pictures_in(folder: Path) -> list[Path]:
    """By name. Hidden files are left out: a Mac leaves one beside each picture."""
    try:
        files = sorted(path for path in folder.iterdir() if path.is_file() and not path.name.startswith("."))
    except OSError as error:
        raise BadInputError(f"Cannot list {folder}: {error.strerror}. Check its permissions.") from error
    pictures = [path for path in files if path.suffix.lower() in SUFFIXES | REFUSED_SUFFIXES]
    if not pictures:
        raise BadInputError(f"{folder} holds no pictures. Name a folder with JPEG, PNG or WebP files.")
    return pictures


def load_picture(path: Path) -> Frame:
    """The picture upright, in 8-bit colour, with white behind anything transparent."""
    try:
        formats = _formats_to_try(path)
        with warnings.catch_warnings(action="ignore"):
            # Unlike Pillow's own `with`, `closing` frees the pixels too. `upright` is a copy.
            with closing(Image.open(path, formats=formats)) as picture:
                if picture.width * picture.height > MAX_PICTURE_PIXELS:
                    raise Image.DecompressionBombError
                picture.load()
                upright = ImageOps.exif_transpose(picture)
            assert upright is not None
            return _as_frame(upright)
    except Image.DecompressionBombError as error:
        limit = MAX_PICTURE_PIXELS // 1_000_000
        raise BadInputError(f"{path} has more than {limit} megapixels. Save a smaller copy.") from error
    except UnidentifiedImageError as error:
        raise BadInputError(f"{path} is not a picture that can be read. Save it as JPEG, PNG or WebP.") from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:  # Each can mean a damaged file.
        if cause := getattr(error, "strerror", None):
            raise BadInputError(f"Cannot read {path}: {cause}. Check the name and the permissions.") from error
        raise BadInputError(f"{path} is damaged or cut short. Copy it from the camera again.") from error


def _formats_to_try(path: Path) -> tuple[str, ...]:
    if path.stat().st_size > MAX_PICTURE_BYTES:
        raise BadInputError(f"{path} is larger than {MAX_PICTURE_BYTES // 1_000_000} MB. Save a smaller copy.")
    if not path.is_file():
        raise BadInputError(f"{path} is not a file. Name a picture, or a folder of pictures.")
    with path.open("rb") as file:
        if file.read(8)[4:] != b"ftyp":
            return FORMATS
    import pillow_heif  # Only now, since its decoder costs memory that most runs do not need.

    pillow_heif.register_heif_opener()
    return ("HEIF",)


def _as_frame(picture: Image.Image) -> Frame:
    width, height = picture.size
    strips = [(0, top, width, min(top + STRIP_ROWS, height)) for top in range(0, height, STRIP_ROWS)]
    is_deep = picture.mode.startswith(("I", "F"))  # Deep grey, which Pillow would clip rather than scale.
    brightest = max(1, *(float(_levels(picture.crop(box)).max()) for box in strips)) if is_deep else 255
    frame = np.empty((height, width, 3), np.uint8)
    for box in strips:
        strip = picture.crop(box)
        if is_deep:
            strip = Image.fromarray((_levels(strip) * (255 / brightest)).astype(np.uint8))
        if strip.mode in ("RGBA", "LA", "PA") or "transparency" in strip.info:
            strip = Image.alpha_composite(Image.new("RGBA", strip.size, "white"), strip.convert("RGBA"))
        frame[box[1] : box[3]] = np.asarray(strip.convert("RGB"))[..., ::-1]
    return frame


def _levels(strip: Image.Image) -> NDArray[np.float32]:
    levels: NDArray[np.float32] = np.nan_to_num(np.asarray(strip, np.float32)).clip(0)
    return levels
