"""Text files as people save them, and output that is written whole or not at all."""

import codecs
import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import IO

from flipkit.model.errors import Place, PuzzleError

MOST_BYTES = 32 * 2**20  # in a puzzle file, a graph file, or one line of boards
PICTURE = rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0"
NOT_TEXT = {  # by how such files begin
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "this is a workbook or an archive, not text; save it as CSV or plain text",
    PICTURE: "this is a picture, not text; only a board can be a picture, as in flipkit solve lights-out board.png",
    rb"....ftyp(hei[cx]|mif1|avif)|II\*\0|MM\0\*": "flipkit reads no picture of this kind; save it as PNG or JPEG",
    rb"%PDF-": "this is a PDF, not text; copy what it says into a plain text file",
}


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    """Bytes that are not UTF-8 are most likely from a Windows editor."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("flipkit.windows", _as_windows)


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


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    with opened(path) as file:
        data = file.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise PuzzleError(f"the file is too large: the limit is {MOST_BYTES >> 20} MB", Place(str(path)))
    return data


def read_text(path: str | os.PathLike[str]) -> str:
    return "\n".join(lines_of(io.BytesIO(read_bytes(path)), str(path)))


def is_picture(file: IO[bytes]) -> bool:
    """Whether a file that is at its start, and is left there, begins like a picture."""
    head = file.read(16)
    file.seek(0)
    return re.match(PICTURE, head, re.DOTALL) is not None


def lines_of(file: IO[bytes], source: str) -> Iterator[str]:
    """A seekable file's lines from its start, whatever its encoding, and without their line breaks."""
    return chain.from_iterable(_blocks_of_lines(file, source))


def _blocks_of_lines(file: IO[bytes], source: str) -> Iterator[list[str]]:
    """Decode the file a block at a time, and give the lines that each block completes."""
    file.seek(0)
    head = file.read(4096)
    for signature, cause in NOT_TEXT.items():
        if re.match(signature, head, re.DOTALL):
            raise PuzzleError(cause, Place(source))
    encoding = _encoding(head)
    decoder = codecs.getincrementaldecoder(encoding)("flipkit.windows" if encoding == "utf-8" else "replace")
    newlines = io.IncrementalNewlineDecoder(decoder, translate=True)
    file.seek(0)
    unfinished = ""
    while True:
        block = file.read(2**16 + len(unfinished))  # blocks grow with a long line, so joining it stays linear
        decoded = newlines.decode(block, final=not block).replace("\ufeff", "")
        *lines, unfinished = (unfinished + decoded).split("\n")
        yield lines
        if len(unfinished) > MOST_BYTES:
            raise PuzzleError(f"a line is too long: the limit is {MOST_BYTES >> 20} MB", Place(source))
        if not block:
            yield [unfinished]
            return


def _encoding(head: bytes) -> str:
    """Tell the encoding from a byte order mark, or from the zero byte that UTF-16 gives an ASCII character."""
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith(codecs.BOM_UTF16_LE) or head[1:2] == b"\0":
        return "utf-16-le"
    if head.startswith(codecs.BOM_UTF16_BE) or head[:1] == b"\0":
        return "utf-16-be"
    return "utf-8"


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
