"""A column's format: inferred from all its cells, or stated, and then kept."""

import datetime
import decimal
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import nx_treessl as ts
from nx_treessl.tables.formats.inference import infer_format
from nx_treessl.tables.formats.numbers import decimal_marks
from nx_treessl.tables.formats.stored import typed

NAN = np.nan


def read(cells, stated=None, **options):
    values = pickle.loads(pickle.dumps(infer_format(cells, stated, **options))).read(cells)
    return values if isinstance(values, np.ndarray) else values.to_pylist()


def seconds(*moments):
    return [pd.Timestamp(moment).timestamp() if moment else NAN for moment in moments]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["$58,343", " 1,200,000 ", "(15)", "−2.5", "3-"], [58343, 1200000, -15, -2.5, -3]),
        (["1.234,5", "0,25", "7", "1 000,5 €", "EUR 2"], [1234.5, 0.25, 7, 1000.5, 2]),
        (["12 %", "n/a", "1e3", "inf", None], [12, NAN, 1000, NAN, NAN]),
        (["12.34", "12,5", "15", "1.5"], [12.34, NAN, 15, 1.5]),
        (["12,34", "12.5", "15", "1,5"], [12.34, NAN, 15, 1.5]),
        (["₹12,34,567", "1'000.5", "+4"], [1234567, 1000.5, 4]),
        (["36 months", "60 months", "1.5 months"], [36, 60, 1.5]),
        ([f"{k}.500" for k in range(1, 11)] + ["950"], [*range(1500, 11000, 1000), 950]),
        ([f"{k}.5" for k in range(13)] + ["-"] * 9, [k + 0.5 for k in range(13)] + [NAN] * 9),
        (["TRUE", "false", ""], [1, 0, NAN]),
        ([1.5, "2.5", True, pd.NA], [1.5, 2.5, 1, NAN]),
        ([decimal.Decimal("1.5"), None], [1.5, NAN]),
        ([datetime.timedelta(minutes=1), None], [60, NAN]),
    ],
)
def test_numbers_as_people_write_them(cells, numbers):
    np.testing.assert_array_equal(read(cells), numbers)


def test_a_mark_that_may_be_either():
    columns = ["1,234", "5"], ["1.234"], ["1,234", "0,5"], ["1,234.5"], ["7"], ["$7,000"]
    assert list(map(decimal_marks, columns)) == [".,", ".,", ",", ".", ".", "."]


@pytest.mark.parametrize(
    ("cells", "moments"),
    [
        (["2024-01-02", "2024-01-03 10:30:15"], ["2024-01-02", "2024-01-03 10:30:15"]),
        (["01/02/2024", "13/02/2024", "31/02/2024"], ["2024-02-01", "2024-02-13", None]),
        (["01/02/24 1:05 PM", "2/13/99 12:00 am"], ["2024-01-02 13:05", "1999-02-13"]),
        (["01.02.2024", "03.04.2024", "NA"], ["2024-02-01", "2024-04-03", None]),
        (
            ["5-Jan-24", "March 3rd, 2021", "June 12 2020"],
            ["2024-01-05", "2021-03-03", "2020-06-12"],
        ),
        (["Fri, 05 Jan 2024 10:00:00 -0330"], ["2024-01-05 13:30"]),
        (["2024-01-05T10:00:00.5Z", "2024-03"], ["2024-01-05 10:00:00.5", "2024-03-01"]),
        (["03/2024", "May 2021"], ["2024-03-01", "2021-05-01"]),
        (["13:45", "0:01:02"], ["1970-01-01 13:45", "1970-01-01 0:01:02"]),
        ([datetime.date(2024, 1, 2), None], ["2024-01-02", None]),
    ],
)
def test_dates(cells, moments):
    np.testing.assert_array_equal(read(cells), seconds(*moments))


def test_dates_that_sort_in_two_ways_ask():
    cells = ["01/02/2024", "02/01/2024"]
    with pytest.raises(ts.InputError, match=r"'day'.*month first.*day first") as raised:
        infer_format(cells, name="day")
    stated = raised.value.choices[1].options["columns"]["day"]
    np.testing.assert_array_equal(read(cells, stated), seconds("2024-02-01", "2024-01-02"))
    assert infer_format(["01/02/2024", "01/03/2024"]).kind == "date"


def test_a_kept_format_reads_one_cell_as_it_read_the_column():
    day_first, with_comma = infer_format(["13/01/2024"]), infer_format(["0,5"])
    assert day_first.read(["01/02/2024"]) == seconds("2024-02-01")
    assert with_comma.read(["1.234"]) == [1234]
    assert np.isnan([day_first.read([None]), with_comma.read([None])]).all()
    assert infer_format(["007", "7", "7"]).read([7.0, NAN]).to_pylist() == ["7", None]


@pytest.mark.parametrize(
    "cells",
    [
        ["[0.1, 2]", "[3, -4e-1]", "[1]", None],
        ["[0.1  2. ]", "[ 3.  -0.4]", "odd", ""],
        ["{0.1,2}", "{3.0,-0.4}", "NULL", ""],
        [[0.1, 2], np.array([3, -0.4]), NAN, None],
    ],
)
def test_vectors(cells):
    np.testing.assert_array_equal(read(cells), [[0.1, 2], [3, -0.4], [NAN, NAN], [NAN, NAN]])


@pytest.mark.parametrize(
    "cells", [["a; B", "b", None], ["['a', 'B']", "['b']", ""], [["a", "B"], {"b"}, None]]
)
def test_lists(cells):
    assert read(cells * 3) == [["a", "b"], ["b"], None] * 3


@pytest.mark.parametrize(
    "form",
    [
        pd.Series,
        lambda cells: pd.Series(cells, dtype=object),
        lambda cells: pd.Series(cells).convert_dtypes(),
        lambda cells: pd.Series(pa.array(cells), dtype=pd.ArrowDtype(pa.array(cells).type)),
        lambda cells: pa.chunked_array([cells[:1], cells[1:]]),
        lambda cells: ["" if cell is None else str(cell) for cell in cells],
        pl.Series,
    ],
)
@pytest.mark.parametrize(
    "cells",
    [
        [1, 5, None, 5],
        [True, None, False],
        ["Oslo", " oslo", None, "दिल"],
        [datetime.datetime(2024, 1, 2, 3), None, datetime.datetime(2020, 1, 1)],
    ],
)
def test_every_library_s_column_reads_alike(form, cells):
    np.testing.assert_equal(read(form(cells)), read(cells))


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("x", ["007", "008", "007"], "category"),
        ("x", pd.Categorical([1, 2, 1]), "category"),
        ("x", pl.Series(["a", "b", "a"], dtype=pl.Categorical), "category"),
        ("storeId", [4, 9, 4], "category"),
        ("x", range(20), "id"),
        ("x", ["A1", "A2", "B7"], "id"),
        ("x", [f"my card number {k} was never sent to me" for k in range(20)] * 5, "text"),
        ("x", [None, "NA"], "empty"),
        ("x", [NAN], "empty"),
    ],
)
def test_kinds(name, cells, kind):
    assert infer_format(cells, name=name).kind == kind


def test_texts_that_look_the_same_are():
    assert set(read(["Málaga", "MA\u0301LAGA ", "málaga"])) == {"málaga"}


def test_the_person_has_the_last_word():
    assert read(["1.234"], "number:,") == [1234]
    assert read(["01/02/03"], "date:ymd") == seconds("2001-02-03")
    assert read([20240102], "date:%Y%m%d") == seconds("2024-01-02")
    assert read([1.5, 2.0], "category") == ["1.5", "2"]
    assert read(["a b"], "list: ") == [["a", "b"]]
    np.testing.assert_array_equal(read([1.5, -999], missing="-999"), [1.5, NAN])
    for stated, cause in [("numeric", "not one of number"), ("date", "the first is 'x'")]:
        with pytest.raises(ts.InputError, match=f"gives 'a' the format.*{cause}"):
            infer_format(["x"], stated, name="a")


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1", " 2", "NA"], [1, 2, None]),
        (["1,5", "2", ""], [1.5, 2, None]),
        (["TRUE", "None", "false"], [True, None, False]),
        (["007", "8"], ["007", "8"]),
        (["1.1", "1.10"], ["1.1", "1.10"]),
        (["NA", "EU"], ["NA", "EU"]),
        (["$5", "10.0.0.1"], ["$5", "10.0.0.1"]),
        (["1" * 30], ["1" * 30]),
    ],
)
def test_a_file_s_cells_are_typed_where_nothing_is_lost(cells, values):
    assert typed(pa.array(cells)).to_pylist() == values
