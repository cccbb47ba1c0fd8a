"""Reading files as people save them, and replacing them atomically."""

import codecs
import os
import shutil
import stat
import tomllib
from pathlib import Path
from typing import Any

from bootcamp.system.errors import BootcampError

MEGABYTE = 1024 * 1024

# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode(data: bytes) -> str:
    """Text with "\\n" line ends from UTF-8, UTF-16, UTF-32 or, failing those, Windows-1252."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8-sig")
    if encoding == "utf-8-sig" and data[:2].count(0) == 1:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = data.decode("cp1252" if encoding == "utf-8-sig" else encoding, errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_bytes(path: Path, limit: int = MEGABYTE) -> bytes:
    """A regular file's bytes, or a BootcampError that says why not."""
    try:
        found = path.stat()
        if not stat.S_ISREG(found.st_mode):
            raise BootcampError(f"{path} is not a file. Give the path of a file.")
        if found.st_size > limit:
            raise BootcampError(
                f"{path} is larger than the limit of {limit / MEGABYTE:g} MB. Make it smaller."
            )
        return path.read_bytes()
    except FileNotFoundError:
        raise BootcampError(f"{path} does not exist. Check the path.") from None
    except OSError as error:
        raise BootcampError(
            f"cannot read {path}: {error.strerror}. Check the path and its permissions."
        ) from None


def read_text(path: Path, limit: int = MEGABYTE) -> str:
    return decode(read_bytes(path, limit))


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BootcampError(f"{path} is not valid TOML: {error}. Fix that line.") from None


def write_atomic(path: Path, content: bytes | str) -> None:
    """Replace a file, making its folders. A kill leaves the old content or the new."""
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.urandom(4).hex()}.partial")
    try:
        with partial.open("xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
