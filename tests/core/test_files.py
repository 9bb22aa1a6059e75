"""Atomic output files."""

import os
import subprocess
import sys

import pytest

from paizhuo import PaizhuoError
from paizhuo.core.files import check_output_path, open_output


def test_old_content_remains_until_block_exits(tmp_path):
    path = tmp_path / "牌 局.json"
    path.write_bytes(b"old")
    with open_output(path, overwrite=True) as file:
        file.write(b"new")
        file.flush()
        assert path.read_bytes() == b"old"
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"new", [path])


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_exception_keeps_old_file_and_removes_temporary_file(tmp_path, fault):
    path = tmp_path / "file"
    path.write_bytes(b"old")
    with pytest.raises(type(fault)), open_output(path, overwrite=True) as file:
        file.write(b"half")
        raise fault
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"old", [path])


def test_error_names_output_path(tmp_path):
    path = tmp_path / "absent" / "file"
    with pytest.raises(FileNotFoundError) as failure, open_output(path, overwrite=True):
        pass
    assert failure.value.filename == str(path)


@pytest.mark.skipif(os.name != "posix", reason="modes and links")
def test_symlink_and_mode_are_preserved(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(0o600)
    link.symlink_to(target)
    with open_output(link, overwrite=True) as file:
        file.write(b"new")
    assert (link.is_symlink(), target.read_bytes(), target.stat().st_mode & 0o777) == (True, b"new", 0o600)


def test_existing_file_is_rejected_without_overwrite(tmp_path):
    path = tmp_path / "file"
    path.write_bytes(b"old")
    with pytest.raises(PaizhuoError, match="--force") as failure, open_output(path, overwrite=False):
        pytest.fail("the block must not run")
    assert (failure.value.code, path.read_bytes()) == ("output_exists", b"old")


def test_file_created_during_the_write_is_kept(tmp_path):
    path = tmp_path / "file"
    with pytest.raises(PaizhuoError, match="already exists"), open_output(path, overwrite=False) as file:
        file.write(b"new")
        path.write_bytes(b"concurrent")
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"concurrent", [path])


def test_named_temporary_file_is_used_without_o_tmpfile(tmp_path, monkeypatch):
    monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    path = tmp_path / "file"
    with open_output(path, overwrite=False) as file:
        file.write(b"new")
        assert [entry.suffix for entry in tmp_path.iterdir()] == [".tmp"]
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"new", [path])


def test_input_and_directory_are_rejected_with_overwrite(tmp_path):
    path = tmp_path / "file"
    path.write_bytes(b"old")
    with pytest.raises(PaizhuoError, match="also an input"):
        check_output_path(path, overwrite=True, inputs=[tmp_path / "absent", f"{tmp_path}/./file"])
    with pytest.raises(PaizhuoError, match="is a directory"):
        check_output_path(tmp_path, overwrite=True)


@pytest.mark.skipif(sys.platform != "linux", reason="O_TMPFILE")
def test_sigkill_leaves_no_temporary_file(tmp_path, root):
    script = (
        "import os, sys\n"
        "from paizhuo.core.files import open_output\n"
        "with open_output(sys.argv[1], overwrite=False) as file:\n"
        "    file.write(bytes(100_000))\n"
        "    os.kill(os.getpid(), 9)\n"
    )
    process = subprocess.run([sys.executable, "-c", script, tmp_path / "file"], cwd=root)
    assert (process.returncode, list(tmp_path.iterdir())) == (-9, [])
