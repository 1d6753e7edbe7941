"""Answers SQL queries over CSV files, which it loads into a database in memory."""

import csv
import re
import sqlite3
from itertools import chain
from pathlib import PurePath

import nocturn

DELIMITERS = ",;\t|"
INTEGER = re.compile(r"0|-?[1-9]\d{0,17}", re.ASCII)
DECIMAL = re.compile(r"-?(0|[1-9]\d*)\.\d+", re.ASCII)


def query(files: list[str], sql: str, limit: int = 100) -> dict[str, object]:
    database = sqlite3.connect(":memory:")
    try:
        for path in files:
            _load(database, path)
        cursor = database.execute(sql)
        rows = cursor.fetchmany(limit + 1)
    except sqlite3.Error as error:
        raise nocturn.Error(str(error), "invalid_args") from None
    return {
        "columns": [column[0] for column in cursor.description or []],
        "rows": [[value.hex() if isinstance(value, bytes) else value for value in row] for row in rows[:limit]],
        "more": len(rows) > limit,
    }


def _load(database: sqlite3.Connection, path: str) -> None:
    header, *rows = _read(path)
    table = _quoted(re.sub(r"\W+", "_", PurePath(path).stem))
    names = [_quoted(name.strip() or f"column_{number}") for number, name in enumerate(header, 1)]
    database.execute(f"create table {table} ({', '.join(names)})")
    values = ([_value(cell) for cell in row] for row in rows)
    database.executemany(f"insert into {table} values ({', '.join('?' * len(names))})", values)


def _read(path: str) -> list[list[str]]:
    """Its rows, all as long as the first. The delimiter is the commonest one in the first line that is not blank."""
    try:
        with open(path, encoding="utf-8-sig", newline="") as file:
            first = next((line for line in file if line.strip()), "")
            reader = csv.reader(chain([first], file), delimiter=max(DELIMITERS, key=first.count), strict=True)
            rows = [row for row in reader if len(row) > 1 or "".join(row).strip()]
    except FileNotFoundError:
        raise nocturn.Error(f"there is no file {path}", "not_found") from None
    except UnicodeDecodeError:
        raise nocturn.Error(f"{path} is not UTF-8 text; save it as UTF-8", "invalid_args") from None
    except csv.Error as error:
        raise nocturn.Error(f"{path} is not CSV: {error}", "invalid_args") from None
    if not rows:
        raise nocturn.Error(f"{path} is empty", "invalid_args")
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise nocturn.Error(f"row {number} of {path} has {len(row)} fields, not {len(rows[0])}", "invalid_args")
    return rows


def _value(cell: str) -> int | float | str | None:
    """A code such as 007 stays text."""
    if INTEGER.fullmatch(cell):
        return int(cell)
    return float(cell) if DECIMAL.fullmatch(cell) else cell or None


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
