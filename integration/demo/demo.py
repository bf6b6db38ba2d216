"""Makes sample deliveries and shows what stock Hive and Decant each read from them."""

import argparse
import shutil
import subprocess
from pathlib import Path

import xlsxwriter

ROOT = Path(__file__).resolve().parents[2]
ROWS = 777
IS_RIGHT = "id > 0 AND note IN ('zyx°°°', 'zyx°°°\\r\\n')"
STORAGES = {
    "stock": "ROW FORMAT DELIMITED FIELDS TERMINATED BY ','",
    "decant": "STORED BY 'io.decant.hive.Decant'",
}
FIXED = "TBLPROPERTIES ('decant.format'='fixed', 'decant.fields'='5,8')"
FOOTNOTES = "Source: our own count,\n(1) Revised in March,\n"
# name: (the text of each row's note, the charset, the command that packs rows.csv)
DELIVERIES = {
    "plain": ("zyx°°°", "utf-8", "true"),
    "gzip": ("zyx°°°", "utf-8", "gzip rows.csv"),
    "bzip2": ("zyx°°°", "utf-8", "bzip2 rows.csv"),
    "zip": ("zyx°°°", "utf-8", "zip -qm rows.zip rows.csv"),
    "7z": ("zyx°°°", "utf-8", "7z a -bso0 -bsp0 -sdel rows.7z rows.csv"),
    "tar": ("zyx°°°", "utf-8", "tar cf rows.tar --remove-files rows.csv"),
    "utf16": ("zyx°°°", "utf-16", "true"),
    "line_breaks": ('"zyx°°°\r\n"', "utf-8", "true"),
}


def deliver(home: Path) -> None:
    (home / "together").mkdir(parents=True)
    for name, (note, charset, command) in DELIVERIES.items():
        folder = home / name
        folder.mkdir(parents=True)
        (folder / "rows.csv").write_bytes("".join(f"{row + 1},{note}\r\n" for row in range(ROWS)).encode(charset))
        subprocess.run(command.split(), cwd=folder, check=True)
        for file in folder.iterdir():
            shutil.copy(file, home / "together" / f"{name}-{file.name}")
    for name in ("workbook", "fixed_width", "report"):
        (home / name).mkdir()
    with xlsxwriter.Workbook(home / "workbook/rows.xlsx") as book:
        sheet = book.add_worksheet()
        for row in range(ROWS):
            sheet.write_row(row, 0, [row + 1, "zyx°°°"])
    shutil.copy(home / "workbook/rows.xlsx", home / "together")
    rows = "".join(f"{row + 1},zyx°°°\n" for row in range(ROWS))
    (home / "report/rows.csv").write_text(f"Our notes,\n,\nId,Note\n(number),(text)\n{rows},\n{FOOTNOTES}", "utf-8")
    (home / "fixed_width/rows.txt").write_text("".join(f"{row + 1:5}zyx°°°  \n" for row in range(ROWS)), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jar", help="instead of the checkout's")
    parser.add_argument("--folder", type=Path, help="a new folder for the deliveries, instead of build/demo")
    arguments = parser.parse_args()
    shutil.rmtree(ROOT / "build/demo", ignore_errors=True)
    home = (arguments.folder or ROOT / "build/demo").resolve()
    deliver(home)
    names, script = [*DELIVERIES, "workbook", "together", "fixed_width", "report"], ["ADD JAR ${hivevar:jar}"]
    for name in names:
        for reader, storage in STORAGES.items():
            # Decant finds a report's table by itself.
            columns = "" if (reader, name) == ("decant", "report") else "(id INT, note STRING)"
            script += [
                f"CREATE EXTERNAL TABLE {reader}_{name} {columns} {storage} "
                f"LOCATION 'file://{home / name}' {FIXED if name == 'fixed_width' else ''}",
                f"SELECT count(*), count(if({IS_RIGHT}, 1, NULL)) FROM {reader}_{name}",
            ]
    (home / "demo.sql").write_text(";\n".join(script) + ";\n", "utf-8")
    print(f"Each delivery in {home} has the same {ROWS} rows. Starting HiveServer2...\n", flush=True)
    output = subprocess.run(
        [ROOT / "integration/sql", *(["--jar", arguments.jar] if arguments.jar else []), home / "demo.sql"],
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    answers = [f"{right} right of {read} read" for read, right in map(str.split, output.stdout.splitlines())]
    print(f"{'delivery':<14}{'stock Hive':>26}{'Decant':>26}")
    for name, stock, decant in zip(names, answers[::2], answers[1::2], strict=True):
        print(f"{name:<14}{stock:>26}{decant:>26}")
    counts = [ROWS * len(list((home / name).iterdir())) for name in names]
    if answers[1::2] != [f"{count} right of {count} read" for count in counts]:
        raise SystemExit("Decant did not read every row right")


if __name__ == "__main__":
    main()
