"""Opening a results file: whose it is, which format it has, and who may write to it."""

import errno
import os
import re
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from hushroom.errors import HushroomError, InputError
from hushroom.systems import system

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"Hush")
SIDE_FILE_ENDINGS = (".lock", "-wal", "-shm", "-journal")
_BUSY_SECONDS = 60
_LOG_BYTES = 4 * 2**20  # SQLite empties its log at about this size
_NO_SHARED_MEMORY = "SQLITE_IOERR_SHM"
_MAY_LACK_ROOM = (
    "SQLITE_IOERR_WRITE",
    "SQLITE_IOERR_FSYNC",
    "SQLITE_IOERR_SHMSIZE",
    "SQLITE_CANTOPEN",
)
_NO_LOCKS = "its file system cannot lock files. Keep the results on a local disk."


@contextmanager
def connect_to_read(path: Path) -> Iterator[sqlite3.Connection]:
    """One unchanging view of the file, even while a competition writes to it."""
    if not path.is_file():
        raise InputError(
            f"There is no results file {path}. Give one that `compete` or `play --out` wrote."
        )
    with _explained(path), closing(_connect(path, "ro")) as connection:
        connection.execute("BEGIN")
        if not _is_ours(connection, path):
            raise InputError(f"{path} holds no results yet. Run the competition first.")
        yield connection


@contextmanager
def connect_to_write(path: Path) -> Iterator[sqlite3.Connection]:
    """The file's only writer. A file that is missing or empty is left for `create` to fill."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give a file's name, such as results.hushroom.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{path.parent} cannot be made: {error.strerror}.") from None
    with _lock(path), _explained(path):
        is_new = not path.exists()
        if is_new:
            path.touch(0o600)  # it holds the seed and every team's code
        try:
            _run_or_drop_log(path, "PRAGMA schema_version")  # a killed run may have left a log
            with closing(_connect(path, "rw")) as connection:
                _is_ours(connection, path)
                yield connection
                _make_single_file(connection)
        finally:
            if is_new and path.stat().st_size == 0:
                path.unlink()


@contextmanager
def connect_to_annotate(path: Path) -> Iterator[sqlite3.Connection]:
    """For a note in `meta` that no game depends on, which may be made during a run."""
    with _explained(path), closing(_connect(path, "rw")) as connection:
        yield connection


def is_empty(connection: sqlite3.Connection) -> bool:
    return connection.execute("SELECT 1 FROM sqlite_master").fetchone() is None


def create(connection: sqlite3.Connection) -> None:
    """Opens a transaction, so that the caller's first rows arrive with the tables or not at all."""
    schema = Path(__file__).with_name("schema.sql").read_text()
    marks = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};"
    connection.executescript(f"BEGIN; {marks} {schema}")


def allow_readers(connection: sqlite3.Connection) -> None:
    """With a write-ahead log, neither a reader nor a kill at any moment disturbs the file.

    Where there can be none, a rollback journal is as safe, but readers and the writer take turns.
    """
    (name,) = connection.execute("SELECT CAST(file AS BLOB) FROM pragma_database_list").fetchone()
    if not name:  # a temporary one
        return
    _run_or_drop_log(Path(os.fsdecode(name)), "PRAGMA journal_mode = WAL; PRAGMA schema_version")
    connection.execute("PRAGMA schema_version")  # it learns the mode by reading
    if connection.execute("PRAGMA journal_mode").fetchone()[0] == "wal":
        connection.execute("PRAGMA synchronous = NORMAL")


def _run_or_drop_log(path: Path, script: str) -> None:
    """A log needs shared memory. If the file system has none, go back to a rollback journal."""
    try:
        with closing(_connect(path, "rw")) as connection:
            connection.executescript(script)
    except sqlite3.OperationalError as error:
        if not error.sqlite_errorname.startswith(_NO_SHARED_MEMORY):
            raise
        with closing(_connect(path, "rw")) as connection:
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")  # which needs no shared memory
            _is_ours(connection, path)
            connection.execute("PRAGMA journal_mode = DELETE")
            Path(f"{path.resolve()}-shm").unlink(missing_ok=True)


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    # SQLite takes the host of a Windows share only as part of the path.
    uri = re.sub("^file://(?!/)", "file:////", path.resolve().as_uri()) + f"?mode={mode}"
    return sqlite3.connect(uri, timeout=_BUSY_SECONDS, uri=True)


def _is_ours(connection: sqlite3.Connection, path: Path) -> bool:
    """False for an empty file. Anybody else's is refused."""
    (owner,) = connection.execute("PRAGMA application_id").fetchone()
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if owner == 0 and is_empty(connection) and path.stat().st_size != 1:  # SQLite skips one byte
        return False
    if owner != APPLICATION_ID:
        raise _not_ours(path)
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} was written by a newer Hushroom (format version {version}, and this one "
            f"reads up to {FORMAT_VERSION}). Upgrade Hushroom."
        )
    return True


def _make_single_file(connection: sqlite3.Connection) -> None:
    """So that it can be copied, or read from a read-only folder. A reader may prevent it."""
    connection.execute("PRAGMA busy_timeout = 200")
    with suppress(sqlite3.OperationalError):
        connection.execute("PRAGMA wal_checkpoint")
        connection.execute("PRAGMA journal_mode = DELETE")


@contextmanager
def _lock(path: Path) -> Iterator[None]:
    """The kernel holds it, so it dies with its holder."""
    name = f"{path.resolve()}.lock"
    while True:
        try:
            descriptor = os.open(name, os.O_CREAT | os.O_RDWR, 0o600)
        except OSError as error:
            raise InputError(
                f"Cannot write beside {path}: {error.strerror}. "
                "A results file must be in a folder that you can write to."
            ) from None
        try:
            system.lock(descriptor)
        except BlockingIOError:
            os.close(descriptor)
            raise InputError(
                f"{path} is in use: another hushroom is writing to it. Wait for that one to "
                "finish, or stop it. `hushroom standings` works meanwhile."
            ) from None
        except OSError:
            os.close(descriptor)
            raise HushroomError(f"Cannot use {path}: {_NO_LOCKS}") from None
        if os.fstat(descriptor).st_nlink:
            break
        os.close(descriptor)  # its last holder removed it just as we opened it
    try:
        yield
    finally:
        system.remove_lock(name, descriptor)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        name = getattr(error, "sqlite_errorname", "")
        if name == "SQLITE_NOTADB":
            raise _not_ours(path) from None
        if name.startswith("SQLITE_CORRUPT"):
            raise InputError(f"{path} is damaged or cut short. Copy it again, whole.") from None
        raise HushroomError(f"Cannot use {path}: {_cause(path, name, str(error))}") from None


def _cause(path: Path, name: str, text: str) -> str:
    """With its remedy. `name` is SQLite's for the error."""
    again = "run the same command again."
    if name == "SQLITE_FULL":
        return f"the disk is full. What was stored is whole. Free some space, and {again}"
    if name in _MAY_LACK_ROOM and (limit := _lack_of_room(path)):
        return (
            f"the disk is full, or your share of it is ({limit}). What was stored is whole. "
            f"Free some space or raise the limit, and {again}"
        )
    if name.startswith(_NO_SHARED_MEMORY):
        return (
            "its file system does not support SQLite's write-ahead log. Copy it to a local disk, "
            f"with {path.name}-wal if there is one, or resume its competition here."
        )
    if name.startswith("SQLITE_IOERR") and name.endswith("LOCK"):
        return _NO_LOCKS
    if name.startswith("SQLITE_IOERR"):
        return (
            f"its disk or network share failed ({name}). "
            f"Check that, or copy the results to another disk, and {again}"
        )
    if name.startswith("SQLITE_BUSY"):
        return f"another program kept it locked for {_BUSY_SECONDS} s. Let that finish, and {again}"
    if name == "SQLITE_READONLY_ROLLBACK":
        return "its competition was stopped while writing. Resume that, which repairs the file."
    return f"{text}. Check its permissions."


def _lack_of_room(path: Path) -> str | None:
    """SQLite does not pass on why a write failed, so try one like it."""
    size = path.stat().st_size if path.exists() else 0
    try:
        with tempfile.TemporaryFile(dir=path.parent) as trial:
            trial.seek(size + _LOG_BYTES)
            os.write(trial.fileno(), bytes(2**16))
            os.fsync(trial.fileno())
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            return error.strerror
    return None


def _not_ours(path: Path) -> InputError:
    return InputError(f"{path} is not a Hushroom results file. It was left as it is: name another.")
