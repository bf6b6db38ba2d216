"""Whole queries give what Hive's row mode gives on its own text, however Decant's rows reach them.

Hive's vectors are no oracle: on Hive 3 its own formats get decimals wrong in them.
"""

import random

import pytest
from harness import PATHS, Session, numbers, place

COLUMNS = (
    "id INT, tiny TINYINT, small SMALLINT, big BIGINT, f FLOAT, d DOUBLE, price DECIMAL(5,2), total DECIMAL(12,4), "
    "whole DECIMAL(18,0), wide DECIMAL(30,6), paid BOOLEAN, `day` DATE, seen TIMESTAMP, s STRING, vc VARCHAR(5), "
    "c CHAR(4), bin BINARY, tags ARRAY<INT>, attrs MAP<STRING,INT>, place STRUCT<zip:INT,city:STRING>"
)
SCALES = "id INT, a DECIMAL(12,4), b DECIMAL(9,1), c DECIMAL(30,6), d DOUBLE, s STRING"
SHAPES = [
    "SELECT * FROM {t} WHERE id > 0",
    "SELECT id, CAST(price AS DECIMAL(12,4)) FROM {t}",
    "SELECT id, CAST(total AS DECIMAL(9,1)) FROM {t}",
    "SELECT id, CAST(price AS DECIMAL(30,6)), CAST(wide AS DECIMAL(18,2)) FROM {t}",
    "SELECT id, CAST(whole AS DECIMAL(18,3)), CAST(price AS DECIMAL(7,2)) FROM {t}",
    "SELECT id, CAST(price AS DOUBLE), CAST(total AS BIGINT), CAST(whole AS INT) FROM {t}",
    "SELECT id, CAST(small AS DECIMAL(9,2)), CAST(d AS DECIMAL(12,4)) FROM {t}",
    "SELECT id, price + total, price - whole, price * total, total / 3 FROM {t}",
    "SELECT id, price + 1.5, -price, abs(total), round(total, 1), floor(price), ceil(price) FROM {t}",
    "SELECT id FROM {t} WHERE price BETWEEN 100.5 AND 600.125",
    "SELECT id FROM {t} WHERE total NOT BETWEEN -100 AND 2000.5",
    "SELECT id FROM {t} WHERE price > total",
    "SELECT id FROM {t} WHERE price = 824.14 OR total < -0.5",
    "SELECT id FROM {t} WHERE price IN (824.14, 1.5, 0)",
    "SELECT id, coalesce(price, total), if(paid, price, total) FROM {t}",
    "SELECT id, CASE WHEN id % 2 = 0 THEN price ELSE whole END FROM {t}",
    "SELECT id, greatest(price, total), least(price, total) FROM {t}",
    "SELECT price FROM {t} UNION ALL SELECT total FROM {t}",
    "SELECT price FROM {t} UNION SELECT whole FROM {t}",
    "SELECT id, small FROM {t} UNION ALL SELECT tiny, big FROM {t}",
    "SELECT sum(price), avg(price), min(total), max(total), sum(wide), sum(whole) FROM {t}",
    "SELECT paid, sum(CAST(price AS DECIMAL(12,4))), count(total) FROM {t} GROUP BY paid",
    "SELECT price, count(*) FROM {t} GROUP BY price",
    "SELECT count(DISTINCT total), count(DISTINCT s) FROM {t}",
    "SELECT id, total FROM {t} WHERE total IS NOT NULL ORDER BY total DESC, id LIMIT 7",
    "SELECT id, sum(price) OVER (PARTITION BY paid ORDER BY id) FROM {t}",
    "SELECT a.id, b.price, a.total FROM {t} a JOIN {t} b ON a.id = b.id + 1",
    "SELECT a.id, b.id FROM {t} a JOIN {t} b ON a.price = b.total",
    "SELECT a.id, b.wide, b.seen FROM {t} a LEFT JOIN {t} b ON a.id = b.tiny",
    "SELECT id FROM {t} WHERE price IN (SELECT total FROM {t})",
    "SELECT sum(tiny), sum(small), sum(big), sum(f), sum(d), min(f), max(d) FROM {t}",
    "SELECT id, tiny + small, big % 7, f * 2, d - f FROM {t} WHERE small BETWEEN -9000 AND 9000",
    "SELECT id, year(`day`), date_add(`day`, 1), datediff(`day`, DATE '2000-01-01') FROM {t}",
    "SELECT id, CAST(seen AS DATE), hour(seen) FROM {t} WHERE `day` BETWEEN DATE '1990-01-01' AND DATE '2020-01-01'",
    "SELECT min(`day`), max(`day`), min(seen), max(seen) FROM {t}",
    "SELECT id, concat(s, vc, c), length(c), upper(vc) FROM {t} WHERE s LIKE '%a%' OR c = 'ab'",
    "SELECT c, vc, count(*) FROM {t} GROUP BY c, vc",
    "SELECT id, hex(bin), tags[1], size(attrs), place.city FROM {t} WHERE paid",
    "INSERT INTO {target} SELECT id, price, total, price, price, s FROM {t}",
    "INSERT INTO {target} SELECT id, total, price, whole, total, c FROM {t} WHERE price > 0",
    "INSERT INTO {target} SELECT id, price, 1, 2, 3, s FROM {t} UNION ALL SELECT id, total, 4, wide, 5, vc FROM {t}",
]
MODES = {
    "bare": ("server", "SET hive.explain.user=false"),
    "hook": ("server", "SET hive.semantic.analyzer.hook=io.decant.hive.Vectorize"),
    "installed": ("installed_server", "SET hive.mapjoin.hybridgrace.hashtable=false"),
}


def text():
    pick = random.Random(1)

    def decimal(digits, scale):
        return f"{pick.randint(-(10**digits) + 1, 10**digits - 1) / 10**scale:.{scale}f}"

    def row(id):
        price = "824.14" if id == 1 else decimal(5, 2)
        day, word = (
            f"{pick.randint(1970, 2030)}-0{pick.randint(1, 9)}-1{id % 10}",
            pick.choice(["ab", "é", "cab", "x y"]),
        )
        values = [pick.randint(-128, 127), pick.randint(-30000, 30000), pick.randint(-(10**12), 10**12)]
        # Sums of quarters are exact in any order.
        values += [pick.randint(-99, 99) / 4, pick.randint(-9999, 9999) / 4]
        values += [price, price if id % 5 == 0 else decimal(8, 4), decimal(6, 0), decimal(14, 6)]
        values += [pick.choice(["true", "false"]), day, f"{day} 1{id % 10}:02:03.45", word, word, word, "YWJj"]
        values += [f"{id}\x02{id + 1}", f"k\x03{id}", f"{id}\x02{word}"]
        return ",".join([str(id), *("\\N" if id > 1 and pick.random() < 0.1 else str(value) for value in values)])

    return "".join(row(id) + "\n" for id in range(1, 200))


def results(hive, table):
    hive(PATHS["tez"])
    found = {}
    for shape in SHAPES:
        target = f"t{next(numbers)}"
        if shape.startswith("INSERT"):
            hive(f"CREATE TABLE {target} ({SCALES}) STORED AS ORC; {shape.format(t=table, target=target)}")
            found[shape] = hive.rows(f"{PATHS['fetch']}; SELECT * FROM {target}")
            hive(PATHS["tez"])
        else:
            found[shape] = hive.rows(shape.format(t=table))
    return found


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return place(tmp_path_factory.mktemp("rows"), {"a.csv": text()})


@pytest.fixture(scope="module")
def expected(server, folder):
    with Session(server, jar=None) as stock:
        stock("SET hive.vectorized.execution.enabled=false")
        found = results(stock, stock.table(folder, COLUMNS, storage="ROW FORMAT DELIMITED FIELDS TERMINATED BY ','"))
    assert "1|824.1400" in found[SHAPES[1]] and all(found.values())
    return found


@pytest.mark.parametrize("mode", MODES)
def test_each_shape_of_query_gives_the_rows_of_row_mode(request, mode, folder, expected):
    name, setting = MODES[mode]
    with Session(request.getfixturevalue(name), jar=None if mode == "installed" else "${hivevar:jar}") as hive:
        table = hive.table(folder, COLUMNS)
        hive(f"{setting}; {PATHS['tez']}; SET hive.explain.user=false")
        plan = str(hive(f"EXPLAIN VECTORIZATION {SHAPES[1].format(t=table)}"))
        assert ("Execution mode: vectorized" in plan) == (mode != "bare"), plan
        found = results(hive, table)
    differing = {
        shape: sorted(set(found[shape]) ^ set(rows))[:4] for shape, rows in expected.items() if found[shape] != rows
    }
    assert not differing
