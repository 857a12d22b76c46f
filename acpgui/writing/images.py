"""PNG and JPEG images as arrays of pixels."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from acpgui.base.errors import InputError
from acpgui.base.messages import Message, quoted
from acpgui.stats.compression import Pixels
from acpgui.writing.atomic import replacing

LONGEST_SIDE = 2000


@dataclass(frozen=True, eq=False)
class Picture:
    pixels: Pixels
    reduced: bool


def read_image(path: Path) -> Picture:
    """Upright, on white where it is transparent, and in one channel if it is grey."""
    try:
        with Image.open(path, formats=("PNG", "JPEG")) as stored:
            reduced, image = max(stored.size) > LONGEST_SIDE, ImageOps.exif_transpose(stored)
            if image.mode.startswith("I"):  # 16 bits, which a conversion would clip
                image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
            image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        problem = Message(
            "Cannot read {name}. It is not a whole PNG or JPEG image of a usable size.", name=quoted(path.name)
        )
        raise InputError(problem) from error
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    if min(image.size) < 2:
        raise InputError(Message("The image must be at least 2 pixels wide and high."))
    pixels = np.asarray(image)
    return Picture(pixels if (pixels != pixels[:, :, :1]).any() else pixels[:, :, :1], reduced)


def write_image(path: Path, pixels: Pixels, original: Path) -> None:
    image = Image.fromarray(pixels if pixels.shape[2] == 3 else pixels[:, :, 0])
    with replacing(path, [original]) as stream:
        image.save(stream, "PNG" if path.suffix.lower() == ".png" else "JPEG", quality=95)
