"""Each kind of source as a grid of cells: text, workbooks, Parquet and frames."""
