"""Pictures that a document or a workbook keeps."""

import io

from PIL import ExifTags, Image

# Drawings such as EMF and SVG hold words of their own, so only pictures made of pixels stay.
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP")

#: The shares of a picture that are cut off at its left, top, right and bottom.
Crop = tuple[float, ...]


def without_metadata(picture: bytes, crop: Crop = (0, 0, 0, 0)) -> bytes | None:
    """The first frame's pixels in a new file of the same format, or None if they can't be read."""
    written, exif = io.BytesIO(), Image.Exif()
    try:
        with Image.open(io.BytesIO(picture), formats=_FORMATS) as image:
            image.load()
            left, top, right, bottom = (max(share, 0) for share in crop)
            wide, high = image.size
            pixels = image.crop((left * wide, top * high, (1 - right) * wide, (1 - bottom) * high))
            # Without this tag, a phone's photograph would lie on its side.
            if (turn := image.getexif().get(ExifTags.Base.Orientation)) in range(2, 9):
                exif[ExifTags.Base.Orientation] = turn
        pixels.info = {key: value for key, value in pixels.info.items() if key == "transparency"}
        kind = "JPEG" if image.format == "MPO" else image.format
        settings = {"quality": 95} if kind in ("JPEG", "WEBP") else {}
        pixels.save(written, kind, exif=exif.tobytes() if exif else b"", **settings)
    except (OSError, ValueError, SyntaxError, MemoryError, Image.DecompressionBombError):
        return None
    return written.getvalue()
