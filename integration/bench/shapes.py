"""Inputs that leave the fast path, in the native code alone."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import make_data
from report import DATA, ROWS, check, file_of, in_core, print_head, print_row

NESTED = "id INT, tags ARRAY<STRING>, sizes MAP<STRING,INT>, address STRUCT<zip:INT,city:STRING>"


class Shape(NamedTuple):
    title: str
    file: Path
    rows: int
    columns: str
    options: tuple[str, ...] = ()


def written(name: str, text: str) -> Path:
    (DATA / "odd").mkdir(exist_ok=True)
    (DATA / "odd" / name).write_text(text)
    return DATA / "odd" / name


def entries(count: int, start: int) -> str:
    return "\2".join(f"key{key}\3{start + key}" for key in range(count))


def all_shapes() -> Iterator[Shape]:
    yield Shape("Plain text", file_of("plain"), ROWS, make_data.COLUMNS)
    yield Shape("Plain text, read and written", file_of("plain"), ROWS, make_data.COLUMNS, ("--write",))
    yield Shape("Plain text in 300 KB splits", file_of("plain"), ROWS, make_data.COLUMNS, ("--split=300000",))

    rows = (f"{id},red\2green{id}\2blue,{entries(3, id)},{id % 90000}\2Springfield\n" for id in range(300_000))
    nested = written("nested", "".join(rows))
    yield Shape("Nested types", nested, 300_000, NESTED)
    yield Shape("Nested types, read and written", nested, 300_000, NESTED, ("--write",))
    maps = written("maps", "".join(f"{id},{entries(5000, id)}\n" for id in range(300)))
    yield Shape("Maps of 5,000 entries", maps, 300, "id INT, m MAP<STRING,INT>")

    members = written("members", "")
    with zipfile.ZipFile(members, "w") as archive:
        for number in range(500):
            archive.writestr(f"{number}.csv", (",".join(f"cv{field}" for field in range(300)) + "\n") * 20)
    columns = ",".join(f"c{field} STRING" for field in range(300))
    yield Shape("Members of 20 rows and 300 columns, without a header", members, 10_000, columns)

    long = written("long", "".join(f'{id},"{"some, text" * 700_000}"\n' for id in range(6)))
    yield Shape("Quoted fields of 7 MB", long, 6, "id INT, v STRING")
    yield Shape("The same in 1 MB splits", long, 6, "id INT, v STRING", ("--split=1000000",))

    columns = make_data.COLUMNS.replace("status STRING", "status INT") + ", decant_error STRING"
    yield Shape("Only bad rows, kept with `decant_error`", file_of("plain"), ROWS, columns, ("decant.on.error=keep",))


def shapes() -> None:
    make_data.write(DATA / "orders", ROWS, ["plain"])
    print_head("Other shapes", "Input", "MB/s")
    for title, file, rows, columns, options in all_shapes():
        seconds, found, _ = in_core(file, "UTF-8", columns, *options)
        check(title, found, rows)
        print_row(title, f"{file.stat().st_size / seconds / 1e6:,.0f}")
