"""Measures Decant beside its peers in one run, and checks every total. docs/performance.md gives the method."""

import argparse
import shutil
import time
import zipfile
from collections.abc import Iterator

import chart
import duckdb
import make_data
from inference import inference
from make_data import COLUMNS, NAMES, PACKAGINGS
from other_formats import WIDTHS, made, write_fixed, write_workbook
from queries import loads, queries, spark
from report import DATA, ROOT, ROWS, check, file_of, in_core, output_of, print_head, print_row
from shapes import shapes

SELECTIONS = {"12 columns": list(range(12)), "2 columns": [7, 8], "count(*)": []}
PEERS = {
    "plain": ["stock-rows", "stock-vectors", "opencsv-rows", "duckdb"],
    "quoted": ["duckdb"],
    "cp1252": ["stock-rows"],
    "utf16": ["duckdb"],
    "gz": ["stock-rows", "stock-vectors", "duckdb"],
    "bz2": ["stock-rows", "stock-vectors"],
}
TITLES = {
    "decant-rows": "Decant rows",
    "decant-vectors": "Decant vectors",
    "stock-rows": "Stock rows",
    "stock-vectors": "Stock vectors",
    "opencsv-rows": "OpenCSVSerde",
    "duckdb": "DuckDB",
}
DUCKDB_SUMS = {
    "ordered_on": "ordered_on - DATE '1970-01-01'",
    "shipped_at": "epoch_ms(shipped_at) // 1000",
    "weight": "(weight * 1000)::BIGINT",
    "gift": "gift::INT",
} | {name: f"strlen({name})" for name in ("status", "city", "sku", "note")}
FEEDS = {
    "A plain table": [],
    "Promises, a comment mark, NULLs and a currency": [
        *("decant.require=header,all.fields,line.end,scale,rows", "decant.comment=#"),
        *("decant.null.values=N/A,-", "decant.currency=$,EUR"),
    ],
    "`decant.records`": ["decant.records=^[0-9]+,"],
}


def charset_of(packaging: str) -> str:
    return "windows-1252" if packaging == "cp1252" else "UTF-8"


def java(classpath: str, *arguments: object) -> tuple[float, list[int]]:
    path = (ROOT / f"build/integration/{classpath}.classpath").read_text()
    seconds, *totals = output_of(ROOT / ".tools/jdk8/bin/java", "-Xms1g", "-Xmx1g", "-cp", path, *arguments)
    return float(seconds), [int(total) for total in totals]


def in_java(contender: str, packaging: str, columns: list[int], *properties: str) -> tuple[float, list[int]]:
    charset = f"serialization.encoding={charset_of(packaging)}"
    arguments = [contender, DATA / "orders" / packaging, ",".join(map(str, columns)), charset, *properties]
    return java("bench", "io.decant.bench.Bench", *arguments)


def in_duckdb(packaging: str, columns: list[int]) -> tuple[float, list[int]]:
    types = dict(column.replace("STRING", "VARCHAR").split() for column in COLUMNS.split(", "))
    encoding = "utf-16" if packaging == "utf16" else "utf-8"
    sums = ["count(*)"] + [f"sum({DUCKDB_SUMS.get(NAMES[column], NAMES[column])})" for column in columns]
    query = (
        f"SELECT {', '.join(sums).replace('sum(price)', 'sum(price) * 100')} "
        f"FROM read_csv(?, columns={types}, header=true, "
        f"auto_detect=false, delim=',', quote='\"', escape='\"', new_line='\\r\\n', encoding='{encoding}')"
    )
    connection, times = duckdb.connect(config={"threads": 1}), []
    for _ in range(6):
        start = time.perf_counter()
        [totals] = connection.execute(query, [str(file_of(packaging))]).fetchall()
        times.append(time.perf_counter() - start)
    return min(times), [int(total) for total in totals]


def read(packagings: list[str], selections: list[str]) -> None:
    totals = make_data.write(DATA / "orders", ROWS, packagings)
    for selection in selections:
        columns, results = SELECTIONS[selection], {}
        print_head(f"{selection}, in seconds", "Data", "Floor", *TITLES.values())
        # What a selection saves is the same in every wrapping.
        for packaging in packagings if len(columns) == len(NAMES) else packagings[:1]:
            times = {}
            for contender in ["decant-rows", "decant-vectors", *PEERS.get(packaging, [])]:
                measure = (
                    in_duckdb(packaging, columns) if contender == "duckdb" else in_java(contender, packaging, columns)
                )
                times[contender], found = measure
                # OpenCSVSerde gives only strings, so only its rows can be counted.
                expected = [totals["rows"]] + [
                    totals[NAMES[column]] for column in columns if contender != "opencsv-rows"
                ]
                check(f"{contender} on {packaging}", found[: len(expected)], expected)
            floor = in_core(file_of(packaging), charset_of(packaging))[0]
            print_row(packaging, floor, *(times.get(contender, "") for contender in TITLES))
            results[packaging] = {TITLES[contender]: seconds for contender, seconds in times.items()}
        if len(columns) == len(NAMES):
            (DATA / "performance.svg").write_text(chart.draw(results))


def longs() -> None:
    """As on Hive 4."""
    packagings = [name for name, peers in PEERS.items() if "duckdb" in peers]
    totals = make_data.write(DATA / "orders", ROWS, packagings)
    print_head("Vectors with decimals as longs, in seconds", "Data", "Decant", "DuckDB", "Ratio")
    for packaging in packagings:
        seconds, found = in_java("decant-vectors", packaging, SELECTIONS["12 columns"], "long.decimals=true")
        check(f"long decimals on {packaging}", found, [totals[key] for key in ("rows", *NAMES)])
        peer, _ = in_duckdb(packaging, SELECTIONS["12 columns"])
        print_row(packaging, seconds, peer, f"{peer / seconds:.1f}")


def write() -> None:
    make_data.write(DATA / "orders", ROWS, ["plain"])
    print_head("Writing 1 million rows, in seconds", "File", "Decant", "Peer", "Ratio")
    times, texts = [], []
    for contender in ("decant-write", "stock-write"):
        times.append(in_java(contender, "plain", SELECTIONS["12 columns"])[0])
        texts.append((DATA / "orders/written/orders").read_bytes())
    check("the written files", texts[0] == make_data.HEADER.replace("\r", "").encode() + texts[1], True)
    print_row("Text", *times, f"{times[1] / times[0]:.1f}")
    seconds, (rows, _) = in_java("decant-write", "plain", SELECTIONS["12 columns"], "decant.format=xlsx")
    poi, (peers_rows,) = java("poi", "io.decant.bench.PoiWrite", file_of("plain"), DATA / "orders/written/poi")
    check(
        "the written workbooks",
        [in_core(DATA / "orders/written/orders", "--calamine")[1], peers_rows],
        [rows + 1, rows],
    )
    print_row("xlsx", seconds, poi, f"{poi / seconds:.1f}")


def formats() -> None:
    totals = make_data.write(DATA / "orders", ROWS, ["plain"])
    made("fixed", write_fixed)
    made("xlsx", write_workbook)
    every = SELECTIONS["12 columns"]

    def decant(packaging: str, *properties: str) -> Iterator[float]:
        for contender in ("decant-rows", "decant-vectors"):
            seconds, found = in_java(contender, packaging, every, *properties)
            check(f"{contender} on {packaging}", found, [totals[key] for key in ("rows", *NAMES)])
            yield seconds

    print_head("Feeds and formats, in seconds", "Table", "Decant rows", "Decant vectors", "Peer")
    for title, properties in FEEDS.items():
        print_row(title, *decant("plain", *properties), "")
    pattern = "".join(f"(.{{{width}}})" for width in WIDTHS[:-2]) + "(true|false) ?(.*)"
    regex, found = in_java("regex-rows", "fixed", every, f"input.regex={pattern}")
    check("RegexSerDe", found[:5], [totals[key] for key in ("rows", *NAMES[:4])])
    fixed = ["decant.format=fixed", f"decant.fields={','.join(map(str, WIDTHS))}", "decant.header.count=1"]
    print_row("Fixed width", *decant("fixed", *fixed), f"RegexSerDe {regex:.3f}")
    poi, found = java("poi", "io.decant.bench.Poi", file_of("xlsx"))
    alone, rows, _ = in_core(file_of("xlsx"), "--calamine")
    check("POI and calamine", [*found, rows], [ROWS + 1] * 2)
    print_row("xlsx", *decant("xlsx"), f"POI {poi:.3f}, calamine {alone:.3f}")
    print(f"\nThe workbook takes {in_core(file_of('xlsx'), 'UTF-8', COLUMNS)[2]:.0f} MiB.")


def scaling() -> None:
    make_data.write(DATA / "orders", ROWS, ["plain", "gz"])
    folder = DATA / "shapes"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    pairs = {}
    for name in ("plain", "gz"):
        (folder / name).write_bytes(file_of(name).read_bytes() * 10)
        pairs[f"{name}, 1 million rows"] = (file_of(name), folder / name, COLUMNS)
    for factor in (1, 10):
        with zipfile.ZipFile(folder / f"members{factor}", "w", zipfile.ZIP_DEFLATED) as archive:
            for number in range(10_000 * factor):
                archive.writestr(f"{number}.csv", f"id,v\n{number},a\n")
        (folder / f"wide{factor}").write_text((",".join(map(str, range(1000))) + "\n") * 5000 * factor)
    pairs["zip, 10,000 members"] = (folder / "members1", folder / "members10", "id INT, v STRING")
    pairs["1,000 columns, 5,000 rows"] = (
        folder / "wide1",
        folder / "wide10",
        ",".join(f"c{n} INT" for n in range(1000)),
    )
    print_head("Ten times the data", "Data", "Seconds", "Tenfold", "Ratio", "Peak MiB", "Tenfold")
    for name, (small, large, columns) in pairs.items():
        (seconds, rows, memory), (more_seconds, more_rows, more_memory) = (
            in_core(file, "UTF-8", columns) for file in (small, large)
        )
        check(name, more_rows, 10 * rows)
        print_row(name, seconds, more_seconds, f"{more_seconds / seconds:.1f}", f"{memory:.0f}", f"{more_memory:.0f}")


def main() -> None:
    parts = ["read", "longs", "write", "formats", "queries", "loads", "spark", "shapes", "scaling", "inference"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--data", nargs="+", choices=PACKAGINGS, default=list(PACKAGINGS))
    parser.add_argument("--select", nargs="+", choices=SELECTIONS, default=list(SELECTIONS))
    arguments = parser.parse_args()
    if "read" in arguments.parts:
        read(arguments.data, arguments.select)
    for part in (longs, write, formats, queries, loads, spark, shapes, scaling, inference):
        if part.__name__ in arguments.parts:
            part()


if __name__ == "__main__":
    main()
