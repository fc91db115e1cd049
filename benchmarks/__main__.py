"""Reproduces the figures in docs/performance.md."""

import subprocess
import sys

STEPS = [
    *"against_oscar against_release weight growth agent_cost drop crashes soak fuzz".split(),
    "layers",
    "remote_cost",
    "ucp_cost",
    "reports",
    "search --only speed",  # its scores need Meilisearch and a real catalogue
    "report",
]

for step in STEPS:
    print(f"\n{step}", flush=True)
    subprocess.run([sys.executable, "-m", *f"benchmarks.{step}".split()], check=True)
