"""What all parts of the benchmark share: their place, their check and their tables."""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "build/bench"
ROWS = 1_000_000


def file_of(packaging: str) -> Path:
    return next((DATA / "orders" / packaging).iterdir())


def check(what: str, found: object, expected: object) -> None:
    if found != expected:
        sys.exit(f"{what}: the totals are {found}, not {expected}")


def print_row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def print_head(title: str, *cells: str) -> None:
    print(f"\n### {title}\n")
    print_row(*cells)
    print("|---" + "|--:" * (len(cells) - 1) + "|")
