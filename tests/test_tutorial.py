"""Follows the tutorial from top to bottom, and tries the mistake that it suggests."""

import re
import shlex
from pathlib import Path

PAGE = (Path(__file__).parents[1] / "docs" / "tutorial.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"```(python|console)\n(.*?)```", PAGE, re.DOTALL)
LESSON = "\n".join(text for kind, text in BLOCKS if kind == "python")


def test_each_command_prints_what_the_page_shows(python, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lesson, commands = "", 0
    for kind, text in BLOCKS:
        if kind == "python":
            lesson += f"{text}\n"
            Path("lesson.py").write_text(lesson, encoding="utf-8")
        for command, shown in re.findall(r"^\$ proofbook (.*)\n([^$]*)", text, re.MULTILINE):
            process = python("-m", "proofbook", *shlex.split(command))
            out, err = process.communicate()
            assert shown.strip() in out, out + err
            assert process.returncode == int(shown.strip() in ("conditional", "refuted")), out + err
            commands += 1
    assert commands == PAGE.count("$ proofbook")


def test_the_suggested_mistake_is_caught(cli, tmp_path):
    path = tmp_path / "lesson.py"
    path.write_text(LESSON.replace("1 - mu * X", "1 - 2 * mu * X"), encoding="utf-8")
    done = cli("audit", path, "--out", tmp_path / "report")
    assert done.status != 0
    assert "refuted" in done.out
