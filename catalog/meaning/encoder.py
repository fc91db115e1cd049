"""Runs the model in a process of its own, whose memory is given back when it ends.

It reads a request as JSON, and writes the words and their vectors as a NumPy archive. It imports
nothing of the shop's.
"""

import io
import json
import os
import sys
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import EntryNotFoundError
from tokenizers import Tokenizer

WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
MAX_OWN_WORDS = 25_000
BATCH = 64


def find(model: str, names: Sequence[str]) -> str:
    """Return the path of the first of these files that the folder or the hub's model has."""
    is_folder = Path(model).is_dir()
    if not is_folder and model.startswith(("/", ".")):
        raise FileNotFoundError("there is no such folder")
    for name in names:
        if is_folder:
            if Path(model, name).is_file():
                return str(Path(model, name))
        elif isinstance(cached := try_to_load_from_cache(model, name), str):
            return cached
    for name in () if is_folder else names:
        with suppress(EntryNotFoundError):
            return hf_hub_download(model, name)
    doubt = "" if is_folder else ", or the hub cannot be reached"
    raise FileNotFoundError(f"it has no {' or '.join(names)}{doubt}")


def own_words(vocabulary: dict[str, int]) -> list[str]:
    """Return the model's whole words, the most common first."""
    tokens = (token.lstrip("▁Ġ") for token in sorted(vocabulary, key=vocabulary.__getitem__))
    whole = (each.lower() for each in tokens if each.isascii() and each.isalpha())
    return list(dict.fromkeys(each for each in whole if 2 < len(each) < 25))[:MAX_OWN_WORDS]


def embed(session: onnxruntime.InferenceSession, tokens: list[list[int]]) -> np.ndarray:
    """Return each word's mean over its tokens. Words of one length go together, unpadded."""
    by_length = defaultdict(list)
    vectors: dict[int, np.ndarray] = {}
    for number, word in enumerate(tokens):
        by_length[len(word)].append(number)
    for numbers in by_length.values():
        for start in range(0, len(numbers), BATCH):
            batch = numbers[start : start + BATCH]
            ids = np.array([tokens[number] for number in batch], np.int64)
            given = {"input_ids": ids, "attention_mask": np.ones_like(ids)}
            inputs = {i.name: given.get(i.name, np.zeros_like(ids)) for i in session.get_inputs()}
            vectors.update(zip(batch, session.run(None, inputs)[0].mean(axis=1), strict=True))
    return np.stack([vectors[number] for number in range(len(tokens))])


def encode(model: str, words: list[str] | None) -> bytes:
    tokenizer = Tokenizer.from_file(find(model, ["tokenizer.json"])).compile()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(find(model, WEIGHTS), options)
    words = words or own_words(tokenizer.get_vocab())
    vectors = embed(session, [tokenizer.encode(word, padding=None).ids for word in words])
    np.savez(archive := io.BytesIO(), words=words, vectors=vectors)
    return archive.getvalue()


if __name__ == "__main__":
    os.nice(10)  # shoppers come first
    try:
        sys.stdout.buffer.write(encode(**json.load(sys.stdin)))
    except Exception as error:  # the hub, the tokenizer and the runtime each have their own
        sys.exit(" ".join(str(error).split()))
