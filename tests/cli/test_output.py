"""Where answers go: files, the terminal and the line of timings."""

import contextlib
import json
import os
import pty
import resource
import signal
import stat
import subprocess
import time
import xml.etree.ElementTree as ET

import pytest

PATH = "path maps/hills.txt --from 2,20 --to 33,2"
FIELD = "field maps/hills.txt --to 33,2"
BATCH = "batch maps/hills.txt maps/hills-queries.csv"


def names(tileway):
    return sorted(path.name for path in tileway.folder.iterdir())


@pytest.mark.parametrize("command", [PATH, FIELD, BATCH, "info maps/hills.txt"])
def test_a_json_file_holds_what_json_prints(tileway, command):
    assert tileway.run(f"{command} --json --out a.JSON").stdout == tileway.read("a.JSON")


def test_csv(tileway):
    tileway.write("m", "12#\n")
    tileway.run("path m --values cost --from 0,0 --to 1,0 --out a.csv")
    assert tileway.read("a.csv") == "x,y,cost\n0,0,0\n1,0,2\n"
    tileway.run("field m --values cost --from 0,0 --out a.csv")
    assert tileway.read("a.csv") == "0,2,inf\n"
    tileway.run("batch m - --values cost --out a.csv", input="0,0,1,0\n0,0,2,0\n")
    assert tileway.read("a.csv").split()[1:] == ["0,0,1,0,found,2,1", "0,0,2,0,goal-blocked,,"]


def test_a_generated_table_is_the_generated_map(tileway):
    for name in ("a.txt", "a.csv"):
        tileway.run(f"generate terrain --size 40x30 --values cost --out {name}")
    field = "--values cost --to 0,0"
    assert tileway.json(f"field a.txt {field}") == tileway.json(f"field a.csv {field}")


@pytest.mark.parametrize("command", [f"{PATH} --explored", f"{FIELD} --arrows --numbers"])
def test_pictures(tileway, command):
    tileway.run(f"{command} --out a.svg")
    assert ET.fromstring(tileway.read("a.svg")).tag.endswith("svg")
    tileway.run(f"{command} --out a.png --picture-size 400")
    png = (tileway.folder / "a.png").read_bytes()
    assert png.startswith(b"\x89PNG")
    assert 200 < int.from_bytes(png[16:20], "big") <= 400


def test_out_never_replaces_an_input(tileway):
    for name, text in [("m.csv", "1,2\n"), ("h.csv", "3,4\n"), ("q.csv", "0,0,1,0\n")]:
        tileway.write(name, text)
    (tileway.folder / "soft.csv").symlink_to("m.csv")
    os.link(tileway.folder / "m.csv", tileway.folder / "hard.csv")
    for out in ("m.csv", "./m.csv", "h.csv", "q.csv", "soft.csv", "hard.csv"):
        command = f"batch m.csv q.csv --values cost --heights h.csv --out {out}"
        assert "an input" in tileway.error(command)
    with (tileway.folder / "m.csv").open() as redirected:
        command = "field - --values cost --to 0,0 --out m.csv"
        assert "an input" in tileway.error(command, stdin=redirected)
    assert tileway.read("m.csv") == "1,2\n"


@pytest.mark.parametrize("ending", ["json", "csv", "svg", "png"])
def test_a_full_disk_leaves_the_old_file(tileway, ending):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    name = tileway.write(f"a.{ending}", "old")
    assert name in tileway.error(f"{FIELD} --out {name}", preexec_fn=fill_disk)
    assert tileway.read(name) == "old"
    assert names(tileway) == [name, "maps"]


def test_an_interrupted_write_leaves_the_old_file(tileway):
    tileway.write("a.json", "old")
    tileway.write("q", "2,20,33,2\n" * 5000)
    # Nothing reads the pipe, so the program waits with its file half written.
    words = [tileway.path, "batch", "maps/hills.txt", "q", "--json", "--out", "a.json"]
    with subprocess.Popen(words, cwd=tileway.folder, stdout=subprocess.PIPE) as process:
        process.stdout.read(1)
        time.sleep(0.05)
        assert len(names(tileway)) == 4
        process.terminate()
        assert process.wait() == -signal.SIGTERM
    assert tileway.read("a.json") == "old"
    assert names(tileway) == ["a.json", "maps", "q"]


def test_out_keeps_links_and_permissions(tileway):
    real = tileway.folder / tileway.write("real.json", "old")
    real.chmod(0o640)
    (tileway.folder / "link.json").symlink_to("real.json")
    tileway.run(f"{PATH} --out link.json")
    assert json.loads(real.read_text())["status"] == "found"
    assert stat.S_IMODE(real.stat().st_mode) == 0o640


def test_failures_write_nothing(tileway):
    tileway.write("a.csv", "old")
    tileway.run("path - --from 0,0 --to 2,0 --out a.csv", 1, input=".#.")
    assert ".svg" in tileway.error(f"{PATH} --out a.bmp")
    assert "nowhere/a.png" in tileway.error(f"{PATH} --out nowhere/a.png")
    assert tileway.read("a.csv") == "old"
    assert names(tileway) == ["a.csv", "maps"]


@pytest.mark.parametrize(("command", "queries"), [(PATH, 1), (FIELD, 1), (BATCH, 4)])
def test_stats(tileway, command, queries):
    stats = json.loads(tileway.run(f"{command} --stats").stderr.splitlines()[-1])
    assert list(stats) == ["read_us", "setup_us", "search_us", "queries"]
    assert stats["queries"] == queries
    assert stats["search_us"] > 0


def test_a_drawing_appears_where_it_fits(tileway):
    def line_count(command, columns):
        done = tileway.run(command, env={**os.environ, "COLUMNS": str(columns)})
        assert "\x1b" not in done.stdout
        return done.stdout.count("\n")

    assert line_count(FIELD, 200) > 24
    assert line_count(FIELD, 20) < 8
    assert line_count(f"{FIELD} --stats", 200) < 8


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal(tileway, no_color, coloured):
    reader, terminal = pty.openpty()
    environment = {**os.environ, "NO_COLOR": no_color, "TERM": "xterm", "COLUMNS": "200"}
    words = [tileway.path, *PATH.split()]
    shown = b""
    with subprocess.Popen(words, cwd=tileway.folder, stdout=terminal, env=environment):
        os.close(terminal)
        with contextlib.suppress(OSError):  # how Linux reports that the other side closed
            while part := os.read(reader, 65536):
                shown += part
    os.close(reader)
    assert b"found" in shown
    assert (b"\x1b[" in shown) == coloured
