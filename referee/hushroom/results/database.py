"""Opening a results file: whose it is, which format it has, and who may write to it."""

import fcntl
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from hushroom.errors import HushroomError, InputError

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"Hush")
SIDE_FILE_ENDINGS = (".lock", "-wal", "-shm", "-journal")
_BUSY_SECONDS = 60
_OUT_OF_SPACE = ("SQLITE_FULL", "SQLITE_IOERR")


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
    """With a write-ahead log, neither a reader nor a kill at any moment disturbs the file."""
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = NORMAL")


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode={mode}", _BUSY_SECONDS, uri=True)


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
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(descriptor)
            raise InputError(
                f"{path} is in use: another hushroom is writing to it. Wait for that one to "
                "finish, or stop it. `hushroom standings` works meanwhile."
            ) from None
        if os.fstat(descriptor).st_nlink:
            break
        os.close(descriptor)  # its last holder removed it just as we opened it
    try:
        yield
    finally:
        with suppress(OSError):
            os.unlink(name)
        os.close(descriptor)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        name = getattr(error, "sqlite_errorname", "")
        if name == "SQLITE_NOTADB":
            raise _not_ours(path) from None
        if name.startswith(_OUT_OF_SPACE):
            raise HushroomError(
                f"Cannot write to {path}: the disk is full, or failing ({error}). What was stored "
                "is whole. Free some space, and run the same command again."
            ) from None
        if name.startswith("SQLITE_CORRUPT"):
            raise InputError(f"{path} is damaged or cut short. Copy it again, whole.") from None
        raise HushroomError(f"Cannot use {path}: {error}. Check its permissions.") from None


def _not_ours(path: Path) -> InputError:
    return InputError(f"{path} is not a Hushroom results file. It was left as it is: name another.")
