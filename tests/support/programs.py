"""Servers from the system's packages, for the tests of replicas."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager, suppress

import pytest

from support.gateway import eventually


def program(*names):
    path = f"{os.environ['PATH']}:/usr/sbin"
    found = next(filter(None, (shutil.which(name, path=path) for name in names)), None)
    return found or pytest.skip(f"needs {' or '.join(names)}")


def is_open(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


@contextmanager
def listening(port, *command):
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: is_open(port))
            yield process
        finally:
            process.kill()


def redis(port):
    server = program("valkey-server", "redis-server")
    return listening(port, server, "--bind", "127.0.0.1", "--port", port, "--save", "")
