import errno
import os
import sys

import pytest

from go9._system.atomic import creating, remove_abandoned, replacing

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links, modes and pipes")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "game.sgf"
    path.write_bytes(b"old")
    return path


def write(path, *, then=None):
    with replacing(path) as file:
        file.write(b"new")
        file.flush()
        if then is not None:
            raise then


def test_the_old_file_stays_until_the_new_one_is_whole(old):
    with replacing(old) as file:
        file.write(b"new")
        file.flush()
        assert old.read_bytes() == b"old"
    assert old.read_bytes() == b"new"
    assert list(old.parent.iterdir()) == [old]


@pytest.mark.parametrize("error", [KeyboardInterrupt(), OSError(errno.ENOSPC, "Disk full")])
def test_a_failure_changes_nothing_and_leaves_no_draft(old, error):
    with pytest.raises(type(error)):
        write(old, then=error)
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


def test_an_error_names_the_file_and_not_its_draft(tmp_path):
    path = tmp_path / "missing" / "game.sgf"
    with pytest.raises(FileNotFoundError) as caught:
        write(path)
    assert caught.value.filename == str(path)


def test_an_error_about_another_file_keeps_that_name(old):
    with pytest.raises(FileNotFoundError) as caught:
        write(old, then=OSError(errno.ENOENT, "No such file", "source.sgf"))
    assert caught.value.filename == "source.sgf"


@pytest.mark.parametrize("ending", ["", "/unmade/"])
def test_a_folder_is_refused(tmp_path, ending):
    with pytest.raises(IsADirectoryError):
        write(f"{tmp_path}{ending}")
    assert list(tmp_path.iterdir()) == []


@posix
def test_a_link_and_the_permissions_survive(old):
    old.chmod(0o640)
    link = old.with_name("link.sgf")
    link.symlink_to(old)
    write(link)
    assert link.is_symlink()
    assert old.read_bytes() == b"new"
    assert old.stat().st_mode & 0o777 == 0o640


@posix
def test_what_is_no_regular_file_is_left_in_place(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with pytest.raises(OSError, match="Not a regular file"):
        write(pipe)
    assert pipe.is_fifo()


def test_a_read_only_file_is_refused(old):
    old.chmod(0o444)
    if os.access(old, os.W_OK):
        pytest.skip("this user may write to any file")
    with pytest.raises(PermissionError):
        write(old)
    assert old.read_bytes() == b"old"


@posix
def test_a_new_file_has_the_usual_permissions(old):
    write(new := old.with_name("new.sgf"))
    assert new.stat().st_mode == old.stat().st_mode


def test_creating_leaves_a_file_that_appears_meanwhile(tmp_path):
    with pytest.raises(FileExistsError), creating(str(tmp_path / "a")):
        (tmp_path / "a").write_bytes(b"mine")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"mine"]


def test_only_the_drafts_with_a_label_are_removed(tmp_path):
    (folder := tmp_path / "[a]").mkdir()
    (folder / ".run-mine.tmp").touch()
    (folder / f".run-{'0' * 16}.tmp").touch()
    with creating(str(folder / "slow")) as file:
        file.write(b"slow")
        remove_abandoned(str(folder), "run")
    assert sorted(path.name for path in folder.iterdir()) == [".run-mine.tmp", "slow"]
    assert (folder / "slow").read_bytes() == b"slow"
