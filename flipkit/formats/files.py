"""Text files as people save them, and output that is written whole or not at all."""

import math
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from flipkit.model.errors import Place, PuzzleError

MOST_BYTES = 32 * 2**20  # in a puzzle file, a graph file, or one JSON document
PICTURE = rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0"
NOT_TEXT = {  # by how such files begin
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "this is a workbook or an archive, not text; save it as CSV or plain text",
    PICTURE: "this is a picture, not text; only a board can be a picture, as in flipkit solve lights-out board.png",
    rb"....ftyp(hei[cx]|mif1|avif)|II\*\0|MM\0\*": "flipkit reads no picture of this kind; save it as PNG or JPEG",
    rb"%PDF-": "this is a PDF, not text; copy what it says into a plain text file",
    rb"\0{8}": "this is not text; save it as plain text",
}
WIDE = ["utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be"]  # these write a zero byte with each ASCII character
NARROW = ["utf_8", "cp1252", "latin_1"]


@contextmanager
def opened(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """The file, open for reading bytes. A failure to open it is a PuzzleError."""
    try:
        file = Path(path).open("rb")  # noqa: SIM115
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise PuzzleError(f"cannot read this file ({cause}); check the path", Place(str(path))) from None
    with file:
        yield file


def read_text(path: str | os.PathLike[str]) -> str:
    """The text of a file that may hold at most MOST_BYTES."""
    with opened(path) as file:
        data = file.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise PuzzleError(f"the file is too large: the limit is {MOST_BYTES >> 20} MB", Place(str(path)))
    return decoded(data, str(path))


def contents(file: IO[bytes], source: str) -> bytes:
    """All that is left in a file of text or a picture. Any other kind is refused by its start, and not read on."""
    head = file.read(16)
    if not is_picture(head):
        _require_text(head, source)
    return head + file.read() if len(head) == 16 else head  # a terminal would wait for a second end of input


def is_picture(data: bytes) -> bool:
    return re.match(PICTURE, data, re.DOTALL) is not None


def _require_text(data: bytes, source: str) -> None:
    for signature, cause in NOT_TEXT.items():
        if re.match(signature, data, re.DOTALL):
            raise PuzzleError(cause, Place(source))


def decoded(data: bytes, source: str) -> str:
    """A file's text, with `\\n` for every line break and no byte order mark."""
    from charset_normalizer import from_bytes

    _require_text(data, source)
    # The library ranks its readings by how much they look like prose, and by that a board in ASCII can be better
    # Chinese in UTF-16. So it is held to a few encodings, and the reading with the fewest odd characters is taken.
    encodings = ["utf_16", "utf_32", *(WIDE if 0 in data else NARROW)]
    readings = from_bytes(data, cp_isolation=encodings, threshold=math.inf, preemptive_behaviour=False)
    if not readings:
        raise PuzzleError("this is not text; save it as plain text, in UTF-8", Place(source))
    text = min(map(str, readings), key=lambda text: len(text) - len(text.encode("ascii", "ignore")) + text.count("\0"))
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "")


def write_whole(path: Path, text: str) -> None:
    """Write beside the file and then rename, so that a failure leaves the old file as it was."""
    try:
        with suppress(FileNotFoundError):
            path.stat()  # refuses a loop of links
        if (descriptor := _descriptor(path)) is not None:  # opening it anew would wipe a log that it appends to
            with open(descriptor, "wb", closefd=False) as file:
                file.write(text.encode())
        elif path.exists() and not path.is_file():  # a device or a pipe must not be replaced
            path.write_bytes(text.encode())
        else:
            _replace(path.resolve(), text.encode())
    except BrokenPipeError:
        raise
    except OSError as error:
        raise PuzzleError(f"cannot write this file ({error.strerror}); check the path", Place(str(path))) from None


def _descriptor(path: Path) -> int | None:
    """The open file that a path such as /dev/stdout or /dev/fd/3 stands for."""
    if path.name.isdecimal() and path.exists() and path.parent.resolve() == Path("/dev/fd").resolve():
        return int(path.name)
    return _descriptor(path.parent / path.readlink()) if path.is_symlink() else None


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".flipkit-{os.getpid()}.part")
    try:
        draft.write_bytes(data)
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
