"""Figures, in a form and size that every provider takes."""

import base64
import binascii
import io
import warnings
from collections import defaultdict
from pathlib import Path
from urllib.parse import unquote

from PIL import Image, ImageOps, UnidentifiedImageError

from naysay.errors import UsageError
from naysay.formats.text_file import read_bytes
from naysay.limits import MAX_IMAGE_PIXELS, MAX_IMAGES, MAX_SOURCE_BYTES
from naysay.session.values import SourceImage
from naysay.sources.content import Content, SourceFile, refused_if_damaged, some_of
from naysay.text import count_of, one_line

LONGEST_SIDE = 1568
# Twenty of these, in base64, stay under the 20 MB that the strictest provider takes in one request.
_MOST_BYTES = 700_000
# Pillow's other formats include some that start outside programs.
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "TIFF", "BMP")
_ICON_SIDE = 48
_ORIENTATION = 0x0112


def read_image(file: SourceFile) -> list[Content]:
    with refused_if_damaged(file.path, "an image"):
        picture = _opened(file.data, str(file.path))
        frames = getattr(picture, "n_frames", 1)
        side = max(picture.size)
        image = prepared(file.path.name, picture, file.data)
    notes = [f"Only the first of its {frames} frames was read."] if frames > 1 else []
    if side > LONGEST_SIDE:
        notes.append(f"It was scaled down to {image.width} × {image.height} pixels.")
    return [Content(f"[A figure: the image {file.path.name}]\n", "image", notes, images=[image])]


def _opened(data: bytes, name: str) -> Image.Image:
    too_large = UsageError(
        f"{name} is past the limit of {MAX_IMAGE_PIXELS // 10**6} megapixels. Scale it down."
    )
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(io.BytesIO(data), formats=_FORMATS)
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise ValueError("its format is unknown") from None
    if picture.width * picture.height > MAX_IMAGE_PIXELS:
        raise too_large
    return picture


def prepared(name: str, picture: Image.Image, saved: bytes = b"") -> SourceImage:
    """`saved` is the file that the picture came from. It is sent unchanged if it will do."""
    picture.load()
    plain = picture.format in ("PNG", "JPEG") and picture.mode in ("RGB", "L", "P", "1", "RGBA")
    # Providers put black behind transparency, which hides a plot's axes.
    clear = picture.has_transparency_data and picture.convert("RGBA").getchannel("A").getextrema()[0] != 255
    upright = picture.getexif().get(_ORIENTATION, 1) == 1
    small = max(picture.size) <= LONGEST_SIDE and 0 < len(saved) <= _MOST_BYTES
    kind = picture.format
    if not (plain and upright and small) or clear:
        picture = _on_white(ImageOps.exif_transpose(picture))
        picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        for kind, quality in (("PNG", 0), ("JPEG", 85), ("JPEG", 50), ("JPEG", 20)):
            picture.save(out := io.BytesIO(), kind, quality=quality)
            if len(saved := out.getvalue()) <= _MOST_BYTES:
                break
    return SourceImage(name, f"image/{kind}".lower(), base64.b64encode(saved).decode(), *picture.size)


def _on_white(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith(("I", "F")):
        # Converting a microscope's 16-bit greys would clip nearly all of them to white.
        picture = picture.convert("F")
        brightest = max(picture.getextrema()[1], 1)
        picture = picture.point(lambda value: value * (255 / brightest)).convert("L")  # type: ignore[operator]
    white = Image.new("RGBA", picture.size, "white")
    return Image.alpha_composite(white, picture.convert("RGBA")).convert("RGB")


class DraftImages:
    """Collects the figures inside one draft, and says which could not be read."""

    def __init__(self, file: SourceFile) -> None:
        self._file = file
        self._names: dict[bytes, str] = {}
        self._left_out: defaultdict[str, list[str]] = defaultdict(list)
        self._count = 0
        self.images: list[SourceImage] = []
        self.files: set[Path] = set()

    def add(self, data: bytes, name: str = "") -> str:
        """Return what the text should call the image. An icon gets no name, and a repeat its first one."""
        if data not in self._names:
            self._names[data] = self._add(data, name)
        return self._names[data]

    def add_linked(self, link: str, folder: Path) -> str:
        """Add an image that a page holds as a data address, or names by its path."""
        if link.startswith("data:"):
            try:
                return self.add(base64.b64decode(link.partition(",")[2]))
            except (binascii.Error, ValueError):
                return self.leave_out("", "unreadable")
        if "//" in link[:8] or "\0" in unquote(link):
            return self.leave_out(one_line(link.rpartition("/")[2], 40), "on the web, and not fetched")
        return self.add_file(folder / unquote(link), one_line(unquote(link), 80))

    def add_file(self, path: Path, name: str) -> str:
        if not self._file.may_read(path):
            return self.leave_out(name, "outside the draft's folder")
        try:
            data = read_bytes(path, MAX_SOURCE_BYTES) if path.is_file() else None
        except (UsageError, OSError):
            return self.leave_out(name, "unreadable")
        if data is None:
            return self.leave_out(name, "not found")
        self.files.add(path.resolve())
        return self.add(data, name)

    def leave_out(self, name: str, why: str) -> str:
        name = name or self._next_name()
        if name not in self._left_out[why]:
            self._left_out[why].append(name)
        return f"{name}, not read"

    @property
    def notes(self) -> list[str]:
        return [
            f"Left out {count_of(len(names), 'image')} ({why}): {some_of(names)}."
            for why, names in self._left_out.items()
        ]

    def _next_name(self) -> str:
        self._count += 1
        return f"image {self._count}"

    def _add(self, data: bytes, name: str) -> str:
        if len(self.images) == MAX_IMAGES:
            return self.leave_out(name, f"past the limit of {MAX_IMAGES}")
        try:
            if data.startswith(b"%PDF-"):
                from naysay.sources.pdf_figures import page_images

                [image] = page_images(data, {0: name}, self._file.with_pixels)
            elif max((picture := _opened(data, name)).size) < _ICON_SIDE and self._is_page:
                return ""
            elif self._file.with_pixels:
                image = prepared(name, picture, data)
            else:
                image = SourceImage(name, "", "", *picture.size)
        except Exception:  # One bad figure does not cost the draft its reading.
            return self.leave_out(name, "damaged, too large, or in a format such as EMF, SVG or EPS")
        name = name or self._next_name()
        self.images.append(SourceImage(name, image.media_type, image.data, image.width, image.height))
        return name

    @property
    def _is_page(self) -> bool:
        return "htm" in self._file.path.suffix.lower()
