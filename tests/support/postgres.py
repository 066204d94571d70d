"""A real PostgreSQL server with pgvector, from POSTGRES_BIN or pg_config."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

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


@contextmanager
def postgres():
    programs, port = _programs(), free_port()
    # It refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "--username=guard", "--auth=trust", "--encoding=UTF8", "--no-sync")
        options = f"-h 127.0.0.1 -p {port} -k {folder} -F"
        run("pg_ctl", "start", "--wait", "-l", f"{folder}/log", "-o", options)
        try:
            yield f"postgresql://guard:db-password@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")
