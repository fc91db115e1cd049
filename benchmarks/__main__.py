"""Reproduces the figures in docs/performance.md."""

import argparse
import subprocess
import sys

STEPS = [
    "mix",
    "mix.sizes",
    *"against_release weight growth agent_cost drop crashes soak fuzz".split(),
    "layers",
    "remote_cost",
    "ucp_cost",
    "reports",
    "search --only speed",  # its scores need Meilisearch and a real catalogue
    "report",
]
ON_A_CATALOGUE = {"mix", "mix.sizes"}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--catalogue", help="a Shopify product file, or else pieces are generated")
catalogue = parser.parse_args().catalogue

for step in STEPS:
    print(f"\n{step}", flush=True)
    given = ["--catalogue", catalogue] if catalogue and step in ON_A_CATALOGUE else []
    subprocess.run([sys.executable, "-m", *f"benchmarks.{step}".split(), *given], check=True)
