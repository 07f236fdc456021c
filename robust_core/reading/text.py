"""Bytes as text, decoded strictly."""

import codecs
import io
import re

from robust_core._common.errors import InputError
from robust_core._common.wording import Note
from robust_core.reading.limits import check_limit
from robust_core.reading.packed import BLOCK
from robust_core.reading.questions import Question

_MARKS = {
    codecs.BOM_UTF32_LE: "UTF-32",  # which starts as UTF-16's does
    codecs.BOM_UTF32_BE: "UTF-32",
    codecs.BOM_UTF16_LE: "UTF-16",
    codecs.BOM_UTF16_BE: "UTF-16",
    codecs.BOM_UTF8: "UTF-8",
}
_UTF8_LETTER = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}")
_ASSUMED = "Windows-1252"


def to_utf8(content: bytes, encoding: str | None) -> tuple[bytes, tuple[str, ...]]:
    """The text, and a note if its encoding was assumed. A file that is partly UTF-8 is taken to be all so."""
    encoding = encoding or next((name for mark, name in _MARKS.items() if content.startswith(mark)), None)
    notes: tuple[str, ...] = ()
    if not encoding and not content.isascii() and not _UTF8_LETTER.search(content):
        encoding = _ASSUMED
        assumed = f"The text is not UTF-8, and was read as {encoding}. If names look wrong, name its encoding."
        notes = (Note(assumed, "encoding", encoding=encoding),)
    if encoding or not content.isascii():
        content = _recode(content, encoding or "UTF-8")
    if b"\0" in content:
        raise Question("The file holds NUL bytes", "Save it as CSV, or name its encoding", "encoding")
    return content.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a"), notes  # Windows' copy appends the latter


def _recode(content: bytes, encoding: str) -> bytes:
    """In blocks, since Python's text can take four times the bytes."""
    recoded = io.BytesIO()
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding, newline="")
        while block := text.read(BLOCK):
            recoded.write(block.encode())
            check_limit("unpacked bytes", recoded.tell())
    except UnicodeError as error:
        at = text.buffer.tell() - len(getattr(error, "object", b"")) + getattr(error, "start", 0)
        row = 1 + max(content.count(end, 0, at) for end in (b"\n", b"\r"))
        advice = "Mend that row, or name the file's encoding"
        raise Question(f"Row {row} is not {encoding} text", advice, "encoding", row=row) from None
    except LookupError, TypeError:
        message = f"Unknown encoding {encoding!r}. Give one such as utf-8, cp1250 or shift_jis."
        raise InputError(message, "parameter", name="encoding", value=encoding) from None
    return recoded.getvalue()
