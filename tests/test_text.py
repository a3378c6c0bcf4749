"""`embed_text`, on a model of a few words whose network is a table of vectors."""

import json
import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from conftest import needs

import nx_treessl as ts
from nx_treessl.text import embed_text, text_model

WORDS = ["?", "card", "lost", "rate", "euro"]
TABLE = np.random.default_rng(0).normal(size=(len(WORDS), 6)).astype(np.float32)


class Lookup:
    """Stands in for an ONNX session."""

    def __init__(self, *_, **__):
        pass

    def get_inputs(self):
        return [SimpleNamespace(name="input_ids"), SimpleNamespace(name="attention_mask")]

    def get_outputs(self):
        return [SimpleNamespace(name="last_hidden_state")]

    def run(self, _, feed):
        assert set(feed) == {"input_ids", "attention_mask"}
        return [TABLE[feed["input_ids"]]]


@pytest.fixture
def files(tmp_path, monkeypatch):
    needs(text_model().can_run, "needs the text extra")
    from tokenizers import Tokenizer, models, pre_tokenizers

    tokenizer = Tokenizer(models.WordLevel({word: at for at, word in enumerate(WORDS)}, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    (tmp_path / "tokenizer.json").write_text(tokenizer.to_str())
    (tmp_path / "model.onnx").write_text("no network")
    monkeypatch.setattr("huggingface_hub.snapshot_download", None)
    return tmp_path


@pytest.fixture
def folder(files, monkeypatch):
    monkeypatch.setattr("onnxruntime.InferenceSession", Lookup)
    return files


def unit(vector):
    return vector / np.linalg.norm(vector)


def set_pooling(folder, settings):
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling/config.json").write_text(json.dumps(settings))


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, TABLE[1:4].mean(axis=0)),
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, TABLE[1]),
        ({"pooling_mode_max_tokens": True, "include_prompt": True}, TABLE[1:4].max(axis=0)),
        ({"pooling_mode": "lasttoken"}, TABLE[3]),
    ],
)
def test_tokens_are_pooled_as_the_model_says_whatever_the_other_texts(folder, settings, expected):
    set_pooling(folder, settings)
    vectors = embed_text(["euro " * 9, "card lost rate", "euro"], folder)
    np.testing.assert_allclose(vectors, [unit(TABLE[4]), unit(expected), unit(TABLE[4])], 1e-5)


def test_a_long_text_is_cut_at_the_models_limit(folder):
    (folder / "sentence_bert_config.json").write_text('{"max_seq_length": 2}')
    np.testing.assert_array_equal(*embed_text(["card lost", "card lost rate euro"], folder))


@pytest.mark.parametrize("form", [list, iter, pd.Series, pl.Series, pa.array])
def test_gaps_are_rows_of_nan(folder, form):
    vectors = embed_text(form(["card", None, " ", "card"]), str(folder))
    assert np.isnan(vectors).all(axis=1).tolist() == [False, True, True, False]
    assert embed_text([], folder).shape == (0, 6)


def test_progress_is_reported(folder):
    seen = []
    with ts.on_progress(lambda _, done: seen.append(done)):
        embed_text(["card " * size for size in range(9)], folder)
    assert seen == sorted(seen)
    assert 0.5 < seen[-1] < 1


@pytest.mark.parametrize(
    ("texts", "cause"),
    [("card", "not str"), (pd.DataFrame({"a": ["card"]}), "one column"), (["a", 7], "1 is 7")],
)
def test_what_is_not_text_is_named(folder, texts, cause):
    with pytest.raises(ts.InputError, match=cause):
        embed_text(texts, folder)


def test_a_model_that_cannot_be_used_is_named(files):
    with pytest.raises(ts.InputError, match="cannot be read"):
        embed_text(["card"], files)
    (files / "model.onnx").unlink()
    with pytest.raises(ts.InputError, match="lacks the ONNX file"):
        embed_text(["card"], files)
    with pytest.raises(ts.InputError, match="no folder"):
        embed_text(["card"], str(files / "absent"))


def test_an_unknown_pooling_is_refused(folder):
    set_pooling(folder, {"pooling_mode_weightedmean_tokens": True})
    with pytest.raises(ts.InputError, match="weightedmean"):
        embed_text(["card"], folder)


def test_a_name_is_fetched_from_the_hub(folder, monkeypatch):
    def download(name, allow_patterns):
        if name != "our/model":
            raise OSError("404")
        return str(folder)

    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    assert text_model(folder).is_downloaded
    assert not text_model("our/model").is_downloaded
    assert embed_text(["card"], "our/model").shape == (1, 6)
    with pytest.raises(ts.InputError, match=r"'our/other'.*404"):
        embed_text(["card"], "our/other")


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert not text_model().can_run
    with pytest.raises(ImportError, match=r"nx-treessl\[text\]"):
        embed_text(["card"])


@pytest.mark.slow
def test_the_default_model_goes_by_meaning():
    needs(text_model().is_downloaded, "needs the text extra and the default model")
    texts = ["What does it cost?", "How high is the fee?", "What does it eat?"]
    cost, fee, food = embed_text(texts)
    assert cost @ fee > cost @ food
    np.testing.assert_allclose(embed_text(texts[:1])[0], cost, atol=1e-5)
