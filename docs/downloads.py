"""Writes the tutorial's simulated downloads: `downloads.py FOLDER`."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support.downloads import write_downloads

if __name__ == "__main__":
    write_downloads(sys.argv[1])
    print(f"Simulated downloads are in {sys.argv[1]}.")
