"""Reads text files however they were saved, and writes them back the same way."""

import codecs
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from ablato.errors import InputError
from ablato.text.lines import BOM
from ablato.text.spans import MOST_CHARACTERS, Source
from ablato.workspace.boundary import check_link

_MOST_BYTES = 4 * MOST_CHARACTERS + len(codecs.BOM_UTF32)

_SAMPLE_BYTES = 2**20
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp874", "cp932", "gb18030", "cp949", "big5hkscs", *(f"cp{n}" for n in range(1250, 1258))),
)
"""Unicode, and the code pages that Windows saves in."""
_NEARLY_AS_LIKELY = 2 / 3
_CURE = "Save it as UTF-8 text."
_buffers: ContextVar[Mapping[Path, str] | None] = ContextVar("buffers", default=None)


@contextmanager
def reading_buffers(buffers: Mapping[Path, str]) -> Iterator[None]:
    """Meanwhile `read_text` gives an editor's text of these files, by their resolved paths."""
    token = _buffers.set(buffers)
    try:
        yield
    finally:
        _buffers.reset(token)


def read_text(path: Path) -> str:
    """The text without its byte-order mark, and with its own line endings."""
    buffers = _buffers.get()
    text = buffers.get(Path(os.path.realpath(path))) if buffers else None
    return (_decode(path)[0] if text is None else text).removeprefix(BOM)


def source_at(path: Path, text: str, folder: Path) -> Source:
    """`folder` is that of the prompt which reads it."""
    return Source(
        str(path), text, Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    )


def write_text(path: Path, text: str, like: Path | None = None) -> None:
    """All or nothing, in the encoding of `like`, else in the file's own, else in UTF-8."""
    model, former, encoding = like or path, None, "utf-8"
    with suppress(InputError, OSError):
        if model.is_file():
            former, encoding = _decode(model)
    try:
        data = text.removeprefix(BOM).encode(encoding)
    except UnicodeEncodeError:
        raise InputError(f"{path} is in {encoding}, which lacks a character. Use UTF-8.") from None
    if former is not None and former.encode(encoding) != model.read_bytes():
        raise InputError(f"{model} cannot be written back in {encoding} as it is. {_CURE}")
    write_bytes(path, data)


def write_bytes(path: Path, data: bytes) -> None:
    """All or nothing."""
    try:
        require_writable(path)
        _replace(path.resolve(), data)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}. Check its folder.") from None


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".ablato-{uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def encoding_of(path: Path) -> str:
    """Of a file of any size, going by its start."""
    data = _first_bytes(path, _SAMPLE_BYTES)
    # Whole lines, and in UTF-16 whole pairs of bytes.
    end = data.rfind(b"\n") + 1 if len(data) == _SAMPLE_BYTES else 0
    sample = data[: end + (data[end : end + 1] == b"\0")] if end else data
    return _encoding(path, sample) if end or len(data) < _SAMPLE_BYTES else "utf_8"


def _decode(path: Path) -> tuple[str, str]:
    """The text, and its encoding."""
    data = _first_bytes(path, _MOST_BYTES + 1)
    if len(data) > _MOST_BYTES:
        raise _too_long(path)
    encoding = _encoding(path, data)
    text = data.decode(encoding)
    if len(text.removeprefix(BOM)) > MOST_CHARACTERS:
        raise _too_long(path)
    return text, encoding


def _first_bytes(path: Path, size: int) -> bytes:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file in it.")
    try:
        with path.open("rb") as file:
            return file.read(size)
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Check the path.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check access to it.") from error


def _encoding(path: Path, data: bytes) -> str:
    """Raises InputError rather than choose between two readings."""
    from chardet import detect_all

    found = detect_all(
        data.replace(b"\x1b", b" "),  # Colour codes pasted from a terminal are still text.
        ignore_threshold=True,
        max_bytes=_MOST_BYTES,
        compat_names=False,
        include_encodings=_ENCODINGS,
        no_match_encoding=None,
    )
    least = _NEARLY_AS_LIKELY * found[0]["confidence"]
    readings: dict[str, str] = {}
    for match in found:
        if (encoding := match["encoding"]) and match["confidence"] >= least:
            with suppress(UnicodeDecodeError):
                readings.setdefault(data.decode(encoding), encoding)
    if not readings:
        raise InputError(f"{path} is not a text file, or its encoding is unknown. {_CURE}")
    (text, encoding), *others = readings.items()
    if others:
        raise InputError(f"{path} could be in {encoding} or in {others[0][1]}. {_CURE}")
    return "utf-8" if text.isascii() and len(text) == len(data) else encoding


def _too_long(path: Path) -> InputError:
    return InputError(f"{path} is over the limit of {MOST_CHARACTERS:,} characters. Split it.")


def require_writable(path: Path) -> None:
    """Asked before a job spends anything."""
    check_link(path)
    target = path.resolve()
    is_locked = target.exists() and not (target.is_file() and target.stat().st_mode & 0o222)
    if is_locked or not all(os.access(x, os.W_OK) for x in (target, target.parent) if x.exists()):
        raise InputError(f"{path} is read-only, or no file. Check it, or name another.")


@dataclass(frozen=True)
class FileEdit:
    """A file's whole text, before and after."""

    path: Path
    before: str | None
    """None for a file that does not exist yet. For the prompt itself, `Prompt.text`."""
    after: str
