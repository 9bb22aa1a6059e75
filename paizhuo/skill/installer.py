"""Installation of a self-contained skill directory, from a clone or from an installed wheel."""

from __future__ import annotations

from pathlib import Path

from paizhuo.core.files import check_output_path, open_output

_PACKAGE_DIRECTORY = Path(__file__).resolve().parents[1]


def install_skill(output_directory: Path, *, overwrite: bool) -> None:
    """Copy SKILL.md, its references, engine.py and the package. Every path is checked before any is written."""
    sources = {output_directory / relative_path: source for relative_path, source in _list_files().items()}
    for output_path, source in sources.items():
        check_output_path(output_path, overwrite=overwrite, inputs=[source])
    for output_path, source in sources.items():
        output_path.parent.mkdir(parents=True, exist_ok=True)
        with open_output(output_path, overwrite=overwrite) as file:
            file.write(source.read_bytes())


def _list_files() -> dict[Path, Path]:
    """Map each path relative to the skill directory to its source file."""
    wheel_directory = _PACKAGE_DIRECTORY / "skill_files"
    root = wheel_directory if wheel_directory.is_dir() else _PACKAGE_DIRECTORY.parent
    files = {
        path.relative_to(root): path for path in (root / "SKILL.md", root / "engine.py", *root.glob("references/*.md"))
    }
    for path in _PACKAGE_DIRECTORY.rglob("*"):
        relative_path = path.relative_to(_PACKAGE_DIRECTORY.parent)
        if path.is_file() and {"__pycache__", "skill_files"}.isdisjoint(relative_path.parts):
            files[relative_path] = path
    return files
