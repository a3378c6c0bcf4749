"""`embed_text`: texts as vectors, from a sentence model that runs on this machine."""

import json
import os
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .labels import is_missing
from .runtime.errors import InputError
from .runtime.extras import require_extra
from .runtime.progress import report
from .runtime.threads import thread_count

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"

_MEGABYTES = {DEFAULT_MODEL: 91}
_MODULES = "onnxruntime", "tokenizers", "huggingface_hub"
_NETWORKS = "onnx/model.onnx", "model.onnx"
_TOKENIZER, _POOLING = "tokenizer.json", "1_Pooling/config.json"
_LIMITS = "sentence_bert_config.json"
_USUAL_MAX_TOKENS = 256  # where a model does not state the length that it was trained on
_BATCH_TOKENS = 2048  # larger batches are no quicker on a processor
_STAGE = "Embedding texts"
# Sentence Transformers' names for the ways from texts × tokens × width to texts × width.
_POOLINGS = {
    "mean": lambda tokens: tokens.mean(axis=1),
    "cls": lambda tokens: tokens[:, 0],
    "max": lambda tokens: tokens.max(axis=1),
    "lasttoken": lambda tokens: tokens[:, -1],
}


def embed_text(texts: Iterable[Any], model: str | os.PathLike[str] = DEFAULT_MODEL) -> np.ndarray:
    """A vector for each text, such that texts of like meaning lie close. Needs the ``text`` extra.

    The model runs on this machine, and no text leaves it. A model from the Hugging Face Hub is
    downloaded on first use and kept in that library's cache. `on_progress` follows the work.

    Parameters
    ----------
    texts : list, Series or array of str
        A text is cut at the model's limit, which is about 200 words for the default.
    model : str or path
        A folder or a name on the hub, with ``tokenizer.json`` and ``onnx/model.onnx`` or
        ``model.onnx``. The default, for English, is 91 MB. For other languages, try
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2".

    Returns
    -------
    ndarray
        A row of length 1 for each text, and of NaN for a gap or an empty text.

    Raises
    ------
    InputError
        If something is not a text, or the model cannot be fetched or read.

    See Also
    --------
    GraphClassifier, classify : Both take these vectors as features.

    References
    ----------
    Reimers and Gurevych, "Sentence-BERT: Sentence Embeddings using Siamese BERT-Networks", 2019.

    Examples
    --------
    >>> ts.embed_text(["I lost my card", "My card is gone"]).shape
    (2, 384)
    """
    require_extra("text", *_MODULES)
    cleaned = _cleaned(texts)
    distinct = {text: at for at, text in enumerate(dict.fromkeys(["", *cleaned]))}
    vectors = _SentenceModel(_folder_of(model)).embed(list(distinct))
    vectors[distinct[""]] = np.nan
    return vectors[[distinct[text] for text in cleaned]]


class TextModel(NamedTuple):
    """What `embed_text` would need in order to use a model."""

    name: str
    megabytes: int | None  # to download, where that is known
    can_run: bool  # whether the ``text`` extra is installed
    is_downloaded: bool


def text_model(model: str | os.PathLike[str] = DEFAULT_MODEL) -> TextModel:
    """Say whether `embed_text` can run, and what it would download. This uses no network.

    Parameters
    ----------
    model : str or path
        As for `embed_text`.

    Returns
    -------
    TextModel
        With the fields ``name``, ``megabytes`` (or None), ``can_run`` and ``is_downloaded``.

    See Also
    --------
    embed_text

    Examples
    --------
    >>> ts.text_model().megabytes
    91
    """
    name, can_run = os.fspath(model), all(map(find_spec, _MODULES))
    is_downloaded = Path(name).is_dir() or (can_run and _cached_folder(name) is not None)
    return TextModel(name, _MEGABYTES.get(name), can_run, is_downloaded)


class _SentenceModel:
    """A tokenizer, a network and a pooling, from a folder laid out as Sentence Transformers do."""

    def __init__(self, folder: Path) -> None:
        import onnxruntime
        import tokenizers

        networks = [folder / name for name in _NETWORKS if (folder / name).is_file()]
        if not networks or not (folder / _TOKENIZER).is_file():
            raise InputError(
                f"a sentence model needs {_TOKENIZER} and {' or '.join(_NETWORKS)}, "
                f"and {folder} lacks {_TOKENIZER if networks else 'the ONNX file'}"
            )
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = thread_count()
        try:
            self._tokenizer = tokenizers.Tokenizer.from_file(folder / _TOKENIZER).compile()
            self._session = onnxruntime.InferenceSession(
                networks[0], options, providers=["CPUExecutionProvider"]
            )
            limits, pooling = _settings(folder / _LIMITS), _settings(folder / _POOLING)
        except Exception as error:  # ONNX Runtime's errors have no narrower base
            raise InputError(f"the model in {folder} cannot be read: {error}") from error
        self._truncation = tokenizers.Truncation(limits.get("max_seq_length") or _USUAL_MAX_TOKENS)
        self._pool = _POOLINGS[_pooling_mode(pooling)]

    def embed(self, texts: list[str]) -> np.ndarray:
        report(_STAGE)
        encodings = self._tokenizer.encode_batch(texts, padding=None, truncation=self._truncation)
        lengths = np.array([len(encoding) for encoding in encodings])
        vectors, done = None, 0
        for batch in _batches(lengths):
            report(_STAGE, float(done / max(lengths.sum(), 1)))
            pooled = self._run(np.array([encodings[at].ids or [0] for at in batch], np.int64))
            if vectors is None:
                vectors = np.empty((len(texts), pooled.shape[1]), np.float32)
            vectors[batch] = pooled / (np.linalg.norm(pooled, axis=1, keepdims=True) + 1e-30)
            done += lengths[batch].sum()
        return np.asarray(vectors)

    def _run(self, ids: np.ndarray) -> np.ndarray:
        offered = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        wanted = [entry.name for entry in self._session.get_inputs()]
        if unknown := set(wanted) - set(offered):
            raise InputError(f"this is no sentence model: it asks for {min(unknown)!r}")
        outputs = [entry.name for entry in self._session.get_outputs()]
        output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]
        (result,) = self._session.run([output], {name: offered[name] for name in wanted})
        return np.asarray(self._pool(result) if result.ndim == 3 else result, np.float32)


def _batches(lengths: np.ndarray) -> Iterator[np.ndarray]:
    """Texts of one length at a time, so that none is padded."""
    order = np.argsort(lengths, kind="stable")
    for run in np.split(order, np.flatnonzero(np.diff(lengths[order])) + 1):
        size = max(_BATCH_TOKENS // max(lengths[run[0]], 1), 1)
        yield from np.split(run, range(size, len(run), size))


def _cleaned(texts: Any) -> list[str]:
    """The texts, with "" for a gap."""
    is_table = hasattr(texts, "columns") or getattr(texts, "ndim", 1) != 1
    if is_table or isinstance(texts, str | bytes | dict) or not isinstance(texts, Iterable):
        raise InputError(f"texts must be a list or one column of texts, not {type(texts).__name__}")
    cells = texts.to_pylist() if hasattr(texts, "to_pylist") else list(texts)
    for at, cell in enumerate(cells):
        if not isinstance(cell, str) and not is_missing(cell):
            raise InputError(f"text {at:,} is {cell!r:.40}, which is not a text")
    return [cell.strip() if isinstance(cell, str) else "" for cell in cells]


def _folder_of(model: str | os.PathLike[str]) -> Path:
    if Path(model).is_dir():
        return Path(model)
    if not isinstance(model, str) or model.count("/") != 1 or model.startswith((".", "/", "~")):
        raise InputError(
            f"there is no folder {os.fspath(model)!r}, and it is not a name on the hub, "
            f"such as {DEFAULT_MODEL!r}"
        )
    if cached := _cached_folder(model):
        return cached
    from huggingface_hub import snapshot_download

    report(f"Downloading {model}")
    files = [*_NETWORKS, *(f"{name}_data" for name in _NETWORKS), _TOKENIZER, _POOLING, _LIMITS]
    try:
        return Path(snapshot_download(model, allow_patterns=files))
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"there is no folder {model!r}, and no such model could be downloaded: {cause}"
        ) from error


def _cached_folder(name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        tokenizer = try_to_load_from_cache(name, _TOKENIZER)
    except ValueError:  # not a name that the hub allows
        return None
    if not isinstance(tokenizer, str):
        return None
    folder = Path(tokenizer).parent
    return folder if any((folder / network).is_file() for network in _NETWORKS) else None


def _settings(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes())) if path.is_file() else {}


def _pooling_mode(settings: dict[str, Any]) -> str:
    """From ``"pooling_mode": "cls"``, or a flag such as ``"pooling_mode_cls_token": true``."""
    flags = [key.split("_")[2] for key in settings if "_mode_" in key and settings[key] is True]
    mode = settings.get("pooling_mode") or "+".join(flags) or "mean"
    if not isinstance(mode, str) or mode not in _POOLINGS:
        raise InputError(f"the model pools by {mode!r}, and only {', '.join(_POOLINGS)} are known")
    return mode
