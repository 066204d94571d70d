"""A real PostgreSQL server with pgvector, from POSTGRES_BIN or pg_config."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from hallucibot_gateway.demo.processes import free_port


def _programs():
    if given := os.environ.get("POSTGRES_BIN"):
        return Path(given)
    if shutil.which("pg_config"):
        found = subprocess.check_output(["pg_config", "--bindir", "--sharedir"], text=True)
        programs, shared = map(Path, found.splitlines())
        if (shared / "extension/vector.control").exists():
            return programs
    pytest.skip("needs PostgreSQL with pgvector; set POSTGRES_BIN to its programs' folder")


class Server:
    def __init__(self, programs, folder, user):
        self._programs, self._folder, self._user, self._port = programs, folder, user, free_port()
        self.url = f"postgresql://guard:db-password@127.0.0.1:{self._port}/postgres"
        self.is_up = False
        self._run("initdb", "--username=guard", "--auth=trust", "--encoding=UTF8", "--no-sync")

    def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -k {self._folder} -F"
        self._run("pg_ctl", "start", "--wait", "-l", f"{self._folder}/log", "-o", options)
        self.is_up = True

    def stop(self):
        if self.is_up:
            self._run("pg_ctl", "stop", "--mode=immediate")
        self.is_up = False

    def freeze(self):
        parent = int(Path(self._folder, "data/postmaster.pid").read_text().split()[0])
        (parent := psutil.Process(parent)).suspend()
        self._frozen = [parent, *parent.children()]
        for process in self._frozen:
            with suppress(psutil.NoSuchProcess):
                process.suspend()

    def thaw(self):
        for process in self._frozen:
            with suppress(psutil.NoSuchProcess):
                process.resume()

    def _run(self, program, *arguments):
        command = [self._programs / program, "-D", f"{self._folder}/data", *arguments]
        subprocess.run(
            command, user=self._user, cwd=self._folder, check=True, stdout=subprocess.DEVNULL
        )


@contextmanager
def postgres_server():
    programs = _programs()
    # It refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        server = Server(programs, folder, user)
        server.start()
        try:
            yield server
        finally:
            server.stop()


@contextmanager
def postgres():
    with postgres_server() as server:
        yield server.url
