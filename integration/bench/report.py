"""What all parts of the benchmark share: their place, their core, their check and their tables."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "build/bench"
ROWS = 1_000_000


def file_of(packaging: str) -> Path:
    return next((DATA / "orders" / packaging).iterdir())


def output_of(*command: object) -> list[str]:
    """Runs on one core, with the threads of the collector, the compiler and Decant all on it."""
    pinned = ["taskset", "--cpu-list", str(max(os.sched_getaffinity(0))), *map(str, command)]
    return subprocess.run(pinned, stdout=subprocess.PIPE, text=True, check=True).stdout.split()


def in_core(file: Path, charset: str = "UTF-8", *arguments: str) -> tuple[float, int, float]:
    """Seconds, rows and peak MiB of the native code without a JVM. Without columns it only unwraps and decodes."""
    seconds, rows, kib = output_of(ROOT / "target/release/examples/floor", file, charset, *arguments)
    return float(seconds), int(rows), int(kib) / 1024


def check(what: str, found: object, expected: object) -> None:
    if found != expected:
        sys.exit(f"{what}: the totals are {found}, not {expected}")


def print_row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def print_head(title: str, *cells: str) -> None:
    print(f"\n### {title}\n")
    print_row(*cells)
    print("|---" + "|--:" * (len(cells) - 1) + "|")
