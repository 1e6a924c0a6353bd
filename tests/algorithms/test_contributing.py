import re
import shutil
import subprocess
import sys

from support import ROOT


def test_a_method_can_be_added_as_the_page_says(tmp_path):
    junk = shutil.ignore_patterns(".*", "build", "__pycache__")
    shutil.copytree(ROOT, tmp_path, ignore=junk, dirs_exist_ok=True)
    page = (ROOT / "docs/contributing.md").read_text(encoding="utf-8")
    files = dict(re.findall(r"```python\n# (\S+)\n(.*?)```", page, re.DOTALL))
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    with (tmp_path / "core/regressors/__init__.py").open("a", encoding="utf-8") as exports:
        exports.write("from .quantile import Quantile\n")
    (test,) = (name for name in files if name.startswith("tests/"))
    command = [sys.executable, "-m", "pytest", "-q", test]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
