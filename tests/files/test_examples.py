"""Runs the commands in the two guides, and compares what they print; "..." is any text."""

import re
import shlex

import pytest
from files_support import ROOT, output

EXAMPLES = [
    example
    for page in ("tiled.md", "terrain.md")
    for example in re.findall(
        r"^\$ (.*)\n((?:[^$`].*\n)*)", (ROOT / "docs" / page).read_text(), re.M
    )
]


@pytest.mark.parametrize(("command", "shown"), EXAMPLES, ids=[c.split()[-1] for c, _ in EXAMPLES])
def test_example(tmp_path, command, shown):
    (tmp_path / "maps").symlink_to(ROOT / "maps")
    program, *words = shlex.split(command)
    if program == "cat":
        assert (tmp_path / words[0]).read_text() == shown
        return
    pattern = re.escape(shown).replace(re.escape("..."), ".*")
    assert re.fullmatch(pattern, output(*words, cwd=tmp_path), re.S)
    assert "--out" not in words or (tmp_path / words[-1]).stat().st_size > 1000
