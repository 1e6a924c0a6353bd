"""What tests and benchmarks share. Importing it loads the checkout, of any name, as `airshed`."""

import importlib.util
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

if "airshed" not in sys.modules:
    _spec = importlib.util.spec_from_file_location(
        "airshed", ROOT / "__init__.py", submodule_search_locations=[str(ROOT)]
    )
    sys.modules["airshed"] = importlib.util.module_from_spec(_spec)
    _spec.loader.exec_module(sys.modules["airshed"])
