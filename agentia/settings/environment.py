from pathlib import Path

import environ

env = environ.Env()

DATA_DIR = Path(env.str("AGENTIA_DATA_DIR", ".data")).expanduser().resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)

_package = Path(__file__).resolve().parent.parent
# A wheel carries the checkout's templates/ and static/ inside the package.
ASSETS = _package / "assets" if (_package / "assets").is_dir() else _package.parent
