"""Bytes in and out: reading what people saved, and writing so that nothing is ever half written."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path

from exact_lsq import limits
from exact_lsq.errors import InputError, OutputError


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES.most + 1)
    except FileNotFoundError:
        raise InputError(f"no such file: {path}") from None
    except OSError as error:
        raise InputError(f"cannot read the file {path}: {error.strerror}") from None
    limits.FILE_BYTES.check(len(data))
    return data


def decode(data: bytes, source: str) -> str:
    """Text from the encodings that editors and Excel save, with plain line ends."""
    from charset_normalizer import from_bytes

    # Mathematics looks like noise to a detector tuned on prose, so nothing is rejected for looking odd.
    matches = from_bytes(data, cp_isolation=["utf_8", "utf_16", "utf_32", "cp1252"], threshold=100)
    text = str(min(matches, key=lambda match: (not match.bom, match.encoding != "utf_8"), default="\0"))
    if "\0" in text:
        raise InputError(f"{source} is not text in a known encoding; save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Write every file beside its place first, and move them in only when all are whole."""
    staged: dict[Path, Path] = {}
    try:
        for path, data in contents.items():
            if path.is_dir():
                raise OutputError(f"cannot write {path}: it is a folder")
            if path.exists() and not path.is_file():  # a pipe or a device is written to, never replaced
                path.write_bytes(data)
                continue
            staged[path] = path.resolve().with_name(f".{os.urandom(6).hex()}.part")
            staged[path].write_bytes(data)
            if path.exists():
                staged[path].chmod(path.stat().st_mode)
        for path, part in staged.items():
            part.replace(path.resolve())
    except OSError as error:
        raise OutputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        for part in staged.values():
            if part.is_file():
                part.unlink()


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OutputError(f"cannot make the folder {path}: {error.strerror}") from None
