import importlib
import os
import sys

SECTIONS = ["accuracy", "honest", "forecasts", "intervals", "rigging", "bursts", "suggestions"]
SECTIONS += ["cycles_lp", "peers", "scale", "start_up", "browser", "classroom"]

if unknown := set(sys.argv[1:]) - set(SECTIONS):
    sys.exit(f"Unknown section {unknown.pop()!r}. Choose from: {', '.join(SECTIONS)}.")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # users have bytecode caches
for section in sys.argv[1:] or SECTIONS:
    print(f"\n## {section}", flush=True)
    importlib.import_module(f"benchmarks.{section}").main()
