"""The checks of test_sql.py on database servers: `./run test-databases`.

Each server is started in a temporary folder, and listens only on a socket there.
"""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pg8000.dbapi
import pymysql
import pytest

from tests.databases.test_sql import Checks, Database

USER = "nobody" if os.geteuid() == 0 else None
"""The servers refuse to run as root."""


def program(name):
    """Debian keeps servers off the PATH."""
    folders = [os.environ["PATH"], "/usr/sbin", *Path("/usr/lib/postgresql").glob("*/bin")]
    return shutil.which(name, path=os.pathsep.join(map(str, folders)))


@pytest.fixture(scope="class")
def folder():
    """Not pytest's own, which another user cannot enter, and whose path is long for a socket."""
    with tempfile.TemporaryDirectory() as name:
        if USER:
            shutil.chown(name, USER)
        yield Path(name)


@contextmanager
def serving(folder, prepare, start, connect, not_yet):
    with (folder / "log").open("w") as log:
        how = {"user": USER, "cwd": folder, "stdout": log, "stderr": log}
        if prepare and subprocess.call(prepare, **how):
            pytest.fail((folder / "log").read_text())
        server = subprocess.Popen(start, **how)
    try:
        for _ in range(600):
            try:
                connection = connect()
                break
            except not_yet:
                assert server.poll() is None, (folder / "log").read_text()
                time.sleep(0.2)
        else:
            pytest.fail((folder / "log").read_text())
        with closing(connection):
            yield connection
    finally:
        server.terminate()
        server.wait()


@pytest.fixture(scope="class")
def postgresql(folder):
    def connect():
        if not (socket := folder / ".s.PGSQL.5432").exists():
            raise FileNotFoundError(socket)
        return pg8000.dbapi.connect("tests", unix_sock=str(socket), database="postgres")

    assert program("initdb"), "Install PostgreSQL."
    programs, data = Path(program("initdb")).resolve().parent, folder / "data"
    prepare = [programs / "initdb", data, "--username=tests", "--auth=trust", "--no-sync"]
    prepare += ["--encoding=UTF8", "--locale=C"]
    start = [programs / "postgres", "-D", data, "-k", folder, "-p", "5432", "-h", "", "-F"]
    with serving(folder, prepare, start, connect, (OSError, pg8000.dbapi.Error)) as connection:
        connection.autocommit = True
        yield Database("postgresql", connection, pg8000.dbapi.DatabaseError, blank="%s")


@contextmanager
def like_mysql(dialect, server, folder):
    def connect():
        if not socket.exists():
            raise FileNotFoundError(socket)
        return pymysql.connect(unix_socket=str(socket), user="root", autocommit=True)

    socket = folder / "socket"
    usual = [server, "--no-defaults", f"--datadir={folder / 'data'}", f"--tmpdir={folder}"]
    start = [*usual, f"--socket={socket}", "--skip-networking", "--skip-grant-tables"]
    prepare = ["mkdir", "data"]
    if dialect == "mysql":
        prepare, start = [*usual, "--initialize-insecure"], [*start, "--mysqlx=OFF"]
    with serving(folder, prepare, start, connect, (OSError, pymysql.Error)) as connection:
        connection.query("CREATE DATABASE tests CHARACTER SET utf8mb4")
        connection.select_db("tests")
        yield Database(
            dialect, connection, pymysql.Error, single="FLOAT", has_nan=False, quote="`", blank="%s"
        )


@pytest.fixture(scope="class")
def mariadb(folder):
    assert program("mariadbd"), "Install MariaDB."
    with like_mysql("mariadb", program("mariadbd"), folder) as database:
        yield database


@pytest.fixture(scope="class")
def mysql(folder):
    server = program("mysqld")
    if not server or b"MariaDB" in subprocess.check_output([server, "--version"]):
        pytest.skip("Debian has no MySQL. Put conda-forge's mysql-server first on the PATH.")
    with like_mysql("mysql", server, folder) as database:
        yield database


class TestPostgreSQL(Checks):
    @pytest.fixture
    def database(self, postgresql):
        return postgresql


class TestMariaDB(Checks):
    @pytest.fixture
    def database(self, mariadb):
        return mariadb


class TestMySQL(Checks):
    @pytest.fixture
    def database(self, mysql):
        return mysql
