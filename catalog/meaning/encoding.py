"""Asks the model for words' vectors."""

import io
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from django.conf import settings

from catalog.meaning.vectors import unit

ENCODER = Path(__file__).with_name("encoder.py")
MAX_SECONDS = 1800
# Both libraries report their use to their makers unless told not to.
QUIET = {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}


class ModelUnavailableError(Exception):
    def __init__(self, reason: str) -> None:
        super().__init__(f"The search model {settings.SEARCH_MODEL} cannot be used: {reason}")


def _environment() -> dict[str, str]:
    has_home = os.access(os.path.expanduser("~"), os.W_OK)
    downloads = {} if has_home else {"HF_HOME": str(settings.DATA_DIR / "models")}
    return {**downloads, **os.environ, **QUIET}


def encode(words: list[str] | None = None) -> tuple[list[str], np.ndarray]:
    """Return these words, or else the model's own, with their vectors at unit length."""
    try:
        done = subprocess.run(
            [sys.executable, "-P", ENCODER],
            input=json.dumps({"model": settings.SEARCH_MODEL, "words": words}).encode(),
            capture_output=True,
            env=_environment(),
            timeout=MAX_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise ModelUnavailableError("it took too long to fetch or to run") from error
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().splitlines()
        raise ModelUnavailableError(said[-1] if said else "its process was stopped")
    with np.load(io.BytesIO(done.stdout)) as archive:
        return archive["words"].tolist(), unit(archive["vectors"])
