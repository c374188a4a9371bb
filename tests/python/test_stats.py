"""Statistics, outliers and the report."""

import html
import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import paraxis


def test_describe(place, blobs):
    found = paraxis.describe(place.put(blobs), correlation=True, device=place.device)
    assert found.rows == 300
    assert_allclose(found.to_pandas(), pd.DataFrame(blobs).describe()[1:])
    assert_allclose(place.get(found.correlation), np.corrcoef(blobs.T))


def test_describe_skips_the_missing_cells_of_nullable_columns():
    frame = pd.DataFrame({"a": pd.array([1, None, 4, 7], dtype="Int64"), "b": [True, False, True, True]})
    with pytest.raises(ValueError, match="row 1, column 0"):
        paraxis.describe(frame)
    assert paraxis.describe(frame, skip_missing=True).to_pandas().loc["mean"].to_dict() == {"a": 4, "b": 0.75}


def test_outliers(place, rng):
    x = rng.uniform(size=(200, 3))
    x[17, 1] = 9
    for rule in ("iqr", "sigma", "mahalanobis", "grubbs"):
        assert_array_equal(
            place.get(paraxis.find_outliers(place.put(x), rule, device=place.device).rows), [17]
        )
    lower, upper = np.quantile(x, [0.25, 0.75], axis=0)
    assert_allclose(place.get(paraxis.find_outliers(place.put(x)).high), upper + 1.5 * (upper - lower))


def test_ranges_go_by_name():
    frame = pd.DataFrame({"age": [30, 200, 40], "pay": [-1, 5, 6]})
    assert paraxis.find_outliers(frame, "range", ranges={"age": (0, 120)}).rows.tolist() == [1]
    assert paraxis.find_outliers(frame, "range", ranges={"pay": (0, None)}).rows.tolist() == [0]


def test_a_report_shows_itself_and_keeps_names_as_text(blobs, tmp_path):
    frame = pd.DataFrame(blobs, columns=['"><script>alert(1)</script>', *"bcdef"])
    pca = paraxis.PCA(standardize=True).fit(frame)
    report = pca.report(frame, groups=["<b>", "x", "y"] * 100, title="Blobs & co")
    assert "<script>alert" not in report.html
    assert "Blobs &amp; co" in report.html
    assert f"{100 * pca.explained_variance_ratio_[0]:.2f}%" in report.html
    framed = html.unescape(re.search(r'srcdoc="([^"]*)"', report._repr_html_())[1])
    assert framed.split('<base href="about:srcdoc">') == re.split("(?<=<head>)", report.html)
    report.save(tmp_path / "page.html")
    assert (tmp_path / "page.html").read_text(encoding="utf-8") == report.html
    with pytest.raises(ValueError, match=r"299|another table|fitted"):
        pca.report(frame[1:])


def test_a_vector_is_one_column():
    for values in ([1, 2, 3, 2, 50], np.array([1, 2, 3, 2, 50]), pd.Series([1, 2, 3, 2, 50], name="a")):
        assert paraxis.describe(values).median.tolist() == [2]
        assert paraxis.find_outliers(values).rows.tolist() == [4]
