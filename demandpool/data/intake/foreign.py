"""Name the formats that are not read, and say how to export from them."""

import bz2
import lzma
import re
import zlib
from typing import Any

from demandpool.errors import InputError

HEAD_BYTES, PACKED_HEAD_BYTES = 2_000, 1_000_000  # bzip2 yields nothing before the end of a 900 kB block
PRISM = "a GraphPad Prism file. In Prism, open the data table and use File > Export to save it as CSV"
FORMATS = {
    rb"\APCFFGRA|<GraphPadPrismFile": PRISM,
    rb"\A(RD[ABX][23]\n|[XB]\n\0\0\0[\2\3]|A\n[23]\n\d+\n)": "R data (.rds or .RData). In R, load it and use "
    'write.csv(data, "data.csv", row.names = FALSE)',
    rb"(?s)\A.{0,200}SPSS PORT FILE": "an SPSS portable file (.por). In SPSS, use File > Save As to save it as .sav",
    rb"\APAR1[\0\x15]|\AARROW1\0": "Parquet or Arrow data. Load it in R or Python and save it as CSV",
    rb"\A%PDF-": "a PDF. Send the table that it was made from, as CSV or xlsx",
    rb"(?i)\A(\xef\xbb\xbf)?\s*<(!doctype html|html|table|\?xml)": "a web page or XML. Open it in a spreadsheet "
    "program and save it as xlsx or CSV",
}
UNPACKERS: dict[bytes, Any] = {
    rb"\x1f\x8b": lambda: zlib.decompressobj(wbits=31),
    rb"BZh\d1AY&SY": bz2.BZ2Decompressor,
    rb"\xfd7zXZ\0": lambda: lzma.LZMADecompressor(memlimit=2**27),
}


def refuse_foreign(data: bytes) -> None:
    unpacker = next((make for magic, make in UNPACKERS.items() if re.match(magic, data)), None)
    try:
        head = unpacker().decompress(data[:PACKED_HEAD_BYTES], HEAD_BYTES) if unpacker else data[:HEAD_BYTES]
    except (zlib.error, OSError, lzma.LZMAError):
        head = b""
    for pattern, what in FORMATS.items():
        if re.search(pattern, head):
            raise InputError(f"The file is {what}.")
    if unpacker:
        raise InputError("The file is compressed. Unpack it first.")


def refuse_archive(names: list[str]) -> None:
    """For a zip file that is no workbook."""
    if "document.json" in names and any(name.startswith("data/") for name in names):
        raise InputError(f"The file is {PRISM}.")
    raise InputError("The file is an archive, but no xlsx workbook. Unpack it, or save it as xlsx or CSV.")
