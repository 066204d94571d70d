import os
import socket
import subprocess
import sys
import threading

import pytest


@pytest.mark.parametrize("reply", [None, b"", b"not HTTP\r\n\r\n"])
def test_fetch_names_the_cause_when_the_hub_cannot_be_reached(reply, tmp_path):
    def answer():
        connection, _ = hub.accept()
        hub.close()
        with connection:
            connection.recv(65536)
            connection.sendall(reply)

    with socket.socket() as hub:
        hub.bind(("127.0.0.1", 0))
        if reply is not None:
            hub.listen()
            threading.Thread(target=answer, daemon=True).start()
        env = {k: v for k, v in os.environ.items() if not k.startswith("HF_")}
        env |= {"HF_ENDPOINT": f"http://127.0.0.1:{hub.getsockname()[1]}", "HF_HOME": str(tmp_path)}
        command = [sys.executable, "-m", "hallucibot_gateway", "models", "fetch"]
        done = subprocess.run(
            command, env=env, cwd=tmp_path, capture_output=True, text=True, check=False
        )
    assert done.returncode == 2
    assert "cannot fetch the model" in done.stderr
    assert "Traceback" not in done.stderr
