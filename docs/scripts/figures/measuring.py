"""What all the tables are measured with."""

import json
import subprocess
import time
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[3]
PROGRAMS = ROOT / "build/release/bin"
# A header, and then the rows.
Table = list[list[str]]


def stride(*arguments: object) -> str:
    return subprocess.check_output([PROGRAMS / "stride", *map(str, arguments)], text=True, cwd=ROOT)


def ask(*arguments: object) -> dict[str, Any]:
    return dict(json.loads(stride(*arguments, "--json")))


def seconds_of(*arguments: object) -> float:
    start_s = time.monotonic()
    stride(*arguments)
    return time.monotonic() - start_s


def show(value: float | None, form: str, scale: float = 1) -> str:
    """A measure that could not be taken leaves its cell empty."""
    return "" if value is None else format(scale * value, form)


def transposed(table: Table) -> Table:
    return [list(row) for row in zip(*table, strict=True)]
