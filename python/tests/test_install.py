"""Installs from a source archive's wheel and from a git URL, and uses each outside the checkout."""

import os
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
USE = """
import os, tileway
assert tileway.__file__.startswith(os.getcwd())
print(tileway.Map([[1, 9], [2, 1]]).path((0, 0), (1, 1)).cost)
"""
# Unoptimised for speed, and with no C++ compiler to be found.
BUILD = {"SKBUILD_CMAKE_BUILD_TYPE": "None", "CXX": "no-such-compiler"}


def python(folder, *arguments):
    command = [sys.executable, *map(str, arguments)]
    result = subprocess.run(
        command, cwd=folder, env=os.environ | BUILD, text=True, capture_output=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def install_and_use(source, folder):
    folder.mkdir()
    python(folder, "-m", "pip", "install", "--no-deps", "--target", ".", source)
    assert python(folder, "-c", USE) == "3.0\n"


def test_source_archive_and_wheel(tmp_path):
    python(tmp_path, "-m", "build", "--outdir", tmp_path, ROOT)
    [archive], [wheel] = tmp_path.glob("*.tar.gz"), tmp_path.glob("*.whl")
    with tarfile.open(archive) as sources, zipfile.ZipFile(wheel) as built:
        assert not [name for name in sources.getnames() if "/build" in name and "/src/" not in name]
        assert {"tileway/py.typed", "tileway/_core.pyi"} <= set(built.namelist())
        assert all(name.startswith("tileway") for name in built.namelist())
    install_and_use(wheel, tmp_path / "site")


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="not a git checkout")
def test_git_url(tmp_path):
    install_and_use(f"git+{ROOT.as_uri()}", tmp_path / "site")
