"""The manual's examples run, its command lines parse, and its links resolve."""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from paizhuo.cli import create_command_parser

ROOT = Path(__file__).resolve().parent.parent
PAGES = sorted(page for pattern in ("*.md", "docs/*.md", "references/*.md") for page in ROOT.glob(pattern))
PROGRAM = r"(?:\S*\bpaizhuo|python3? engine\.py)"


def extract_blocks(page, *languages):
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)
    return "\n".join(code for language, code in blocks if language in languages)


def parametrize_pages(*languages):
    pages = [page for page in PAGES if extract_blocks(page, *languages)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


@parametrize_pages("pycon")
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    test = doctest.DocTestParser().get_doctest(extract_blocks(page, "pycon"), {}, page.name, str(page), 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(test)
    assert attempted and not failed


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
@parametrize_pages("console")
def test_console_examples_run(page, tmp_path, llm_server):
    if "paizhuo train" in extract_blocks(page, "console"):
        pytest.importorskip("torch")
    program = shlex.join([sys.executable, str(ROOT / "engine.py")])
    examples = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", extract_blocks(page, "console"), re.M)
    assert examples
    for command, expected_output in examples:
        command = re.sub(f"^{PROGRAM}", lambda _: program, command)
        process = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert process.returncode == 0, (command, process.stdout, process.stderr)
        assert expected_output.strip() in process.stdout


def test_command_lines_parse():
    """A synopsis, which has `[optional]` parts, is not a command line."""
    lines = [line for page in PAGES for line in extract_blocks(page, "sh", "").splitlines()]
    parts = [part.strip() for line in lines for part in line.split("&&") if " [-" not in part]
    commands = [match[1] for part in parts if (match := re.fullmatch(rf"{PROGRAM} ([^>]*).*", part))]
    assert len(commands) > 20
    for command in commands:
        name, *arguments = shlex.split(command, comments=True)
        assert create_command_parser(name).parse_args(arguments).run, command


def test_every_code_block_is_of_a_checked_or_inert_kind():
    languages = {match for page in PAGES for match in re.findall(r"^```(\w+)", page.read_text(encoding="utf-8"), re.M)}
    assert languages <= {"pycon", "console", "sh", "text", "json"}


def test_links_resolve():
    links = [
        (page, target)
        for page in PAGES
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    ]
    assert links
    assert [(page.name, target) for page, target in links if not (page.parent / target).exists()] == []
