"""Check a folder of graph files against its MANIFEST.tsv.

The manifest's columns are file, nodes, edge_records, pairs and directed (yes, no, mixed or
unstated). Usage: python benchmarks/formats.py FOLDER
"""

import csv
import sys
from pathlib import Path

import nx_treessl as ts


def mismatches(folder, row):
    try:
        summary = ts.read_graph(folder / row["file"]).summary()
    except ts.InputError as error:
        return [str(error)]
    expected = {key: int(row[key]) for key in ("nodes", "edge_records", "pairs")}
    if row["directed"] != "unstated":
        expected["directed"] = row["directed"] != "no"
        expected["direction"] = "mixed" if row["directed"] == "mixed" else "stated"
    return [
        f"{key} {summary[key]}, not {value}"
        for key, value in expected.items()
        if summary[key] != value
    ]


def main(folder):
    with (folder / "MANIFEST.tsv").open(encoding="utf-8") as manifest:
        rows = list(csv.DictReader(manifest, delimiter="\t"))
    wrong = {row["file"]: found for row in rows if (found := mismatches(folder, row))}
    for name, found in wrong.items():
        print(f"{name}: {'; '.join(found)}")
    print(f"{len(rows) - len(wrong)} of {len(rows)} files read as the manifest says")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
