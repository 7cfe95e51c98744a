"""Loads a fact directory, or one of `--relations`, into pandas or DuckDB with named columns."""

import csv
import re
from pathlib import Path

import duckdb
import pandas


def frames(directory: str) -> dict[str, pandas.DataFrame]:
    """A table for each relation. Numbers that may exceed 32 bits are text, as they are for Soufflé."""
    tables = {}
    for name, columns in re.findall(r"^\.decl (\w+)\((.*)\)$", Path(directory, "schema.dl").read_text(), re.MULTILINE):
        types = {column: "int64" if of == "number" else "string" for column, of in re.findall(r"(\w+): (\w+)", columns)}
        path = Path(directory, f"{name}.facts")
        tables[name] = pandas.read_csv(path, sep="\t", names=list(types), dtype=types, quoting=csv.QUOTE_NONE, na_filter=False)
    return tables


def database(*directories: str) -> duckdb.DuckDBPyConnection:
    """A database in memory with the relations of all the directories."""
    connection = duckdb.connect()
    for directory in directories:
        for name, frame in frames(directory).items():
            connection.register(name, frame)
    return connection
