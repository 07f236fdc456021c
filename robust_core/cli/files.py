"""Writing files so that none is lost."""

import os
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from robust_core._common.errors import InputError

STANDARD_INPUT, STANDARD_OUTPUT = 0, 1


def protect(inputs: Iterable[str | Path | None], output: Path | None = None) -> None:
    """Refuse, before any work, if `output` or standard output would write over an input. `-` is standard input."""
    read = [_status(STANDARD_INPUT if name == "-" else os.path.expanduser(name)) for name in inputs if name]
    printed = _status(STANDARD_OUTPUT)
    if _among(printed, read):
        raise InputError("Standard output goes to a file that is an input. Send it to another.")
    if output is None:
        return
    with _writing(output):
        output.parent.stat()
    old = _status(output)
    if _among(old, read):
        raise InputError(f"{output} is an input, and would be overwritten. Choose another name.")
    if _among(old, [printed]):
        raise InputError(f"Standard output goes to {output} too. Choose another name.")
    piped = any(each and not stat.S_ISREG(each.st_mode) for each in read)
    if piped and old and old.st_size and output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{output} may be what the piped input comes from. Remove it, or choose another name.")


def write(path: Path, text: str) -> None:
    """All or nothing: the old file stays until the new one is whole."""
    content, old = text.encode(errors="backslashreplace"), _status(path)
    with _writing(path):
        if old and not stat.S_ISREG(old.st_mode):  # a device or a pipe must stay one
            path.write_bytes(content)
            return
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".robust-rank-{os.urandom(6).hex()}")
        try:
            with draft.open("xb") as stream:
                if old:
                    shutil.copymode(target, draft)
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _status(file: int | str | Path) -> os.stat_result | None:
    try:
        return os.stat(file)
    except OSError:
        return None


def _among(file: os.stat_result | None, others: list[os.stat_result | None]) -> bool:
    """By identity and not by name, so links and redirections count."""
    if file is None or not stat.S_ISREG(file.st_mode):
        return False
    return any(other and os.path.samestat(file, other) for other in others)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as failure:
        raise InputError(f"Could not write {path}: {failure.strerror}.") from None
