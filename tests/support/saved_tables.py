"""One small table of edges, in the ways that people save it."""

import bz2
import gzip
import io

import pandas as pd
from tables import workbook

CLEAN = "source,target,weight\nZoë Ng,Bo,1.5\nBo,Cy,2\nCy,Zoë Ng,1200\n"

SAVED = {
    "bom, crlf, empty rows": "\ufeff" + CLEAN.replace("\n", "\r\n") + ",,\r\n,,\r\n",
    "semicolons, decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "utf-16, tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "cp1252": CLEAN.encode("cp1252"),
    "bare cr": CLEAN.replace("\n", "\r"),
    "title": "Club ties\n\n" + CLEAN.replace("source,target", "Source,Target"),
    "padded title": "Club ties,,\n,,\n" + CLEAN,
    "details": "Exported by,Ann\nRows,3\n" + CLEAN,
    "comments": "# it's 5\" long\n% too\n" + CLEAN + "# end\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "sep line": "sep=|\n" + CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " , "),
    "spaces before quotes": CLEAN.replace("Zoë Ng", '"Zoë Ng"').replace(",", ", "),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "thousands": CLEAN.replace("1200", '"1,200"'),
    "other order": "Value,TO,From\n1.5,Bo,Zoë Ng\n2,Cy,Bo\n1200,Zoë Ng,Cy",
    "no header": CLEAN.partition("\n")[2],
    "title, no header": "Club ties\n\n" + CLEAN.partition("\n")[2],
    "own names": CLEAN.replace("source,target", "giver,taker"),
    "index column": ",giver,taker,weight\n0,Zoë Ng,Bo,1.5\n1,Bo,Cy,2\n2,Cy,Zoë Ng,1200",
    "joined files": CLEAN.replace("Bo,Cy", "source,target,weight\nBo,Cy"),
    "decomposed accent": CLEAN.replace("Cy,Zoë", "Cy,Zoe\u0308"),
    "aligned": '"Zoë Ng"  Bo   1.5\n Bo\tCy 2 \n# note\nCy "Zoë Ng" 1200\n',
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "parquet": pd.read_csv(io.StringIO(CLEAN)).to_parquet(),
    "xlsx": workbook(
        Notes=[["About"]], Data=[["Ties"], [], *(line.split(",") for line in CLEAN.splitlines())]
    ),
    "matrix": ",Zoë Ng,Bo,Cy\nZoë Ng,0,1.5,1200\nBo,1.5,,2\nCy, 1200 ,2,0\n",
    "matrix from R": '"Bo" "Cy" "Zoë Ng"\n"Bo" 0 2 1.5\n"Cy" 2 0 1200\n"Zoë Ng" 1.5 1200 0\n',
}
