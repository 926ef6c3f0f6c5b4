"""Bytes as text."""

import codecs

import chardet

from demandpool.errors import InputError

# A table has too few letters to tell one-byte code pages apart: offered Windows-1250 too, chardet reads £ as Ł.
DETECTED = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
NOT_FOR_FILES = {"idna", "punycode", "unicode-escape", "raw-unicode-escape", "utf-7", "undefined"}
STATE_IT = "Save it as UTF-8, or give `encoding` in the mapping."


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text, and the encoding that was stated or found."""
    encoding = encoding or _detect(data.removesuffix(b"\x1a"))  # with which DOS ends a file
    try:
        return data.decode(encoding).removeprefix("\ufeff"), encoding.replace("-", "_")
    except UnicodeDecodeError as error:
        row = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"Line {row:,} is not text in {encoding}. {STATE_IT}", row=row) from None


def _detect(data: bytes) -> str:
    found = chardet.detect(data, include_encodings=DETECTED, max_bytes=len(data) + 1, compat_names=False)["encoding"]
    if found is None:
        raise InputError(
            "The file is not text in UTF-8, UTF-16 or Windows-1252, nor an Excel, SPSS, Stata or SAS file. "
            f"If it is text, it holds control characters or has another encoding. {STATE_IT}"
        )
    return "utf-8" if found == "ascii" else found


def known_encoding(name: str) -> str:
    try:
        if codecs.lookup(name).name not in NOT_FOR_FILES and "a".encode(name):
            return name
    except LookupError:
        pass
    raise ValueError("There is no such encoding. Give one such as utf-8, cp1250 or shift_jis")
