"""Where the folders at the top of the repository are. A wheel holds them inside this package, to take no such names."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
TOP = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
EXAMPLES = TOP / "examples"
