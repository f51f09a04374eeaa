import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import pytest

from satpred.server.launcher import free_port

# Whatever address is asked for, the socket stays on loopback, and no address is looked up.
ON_LOOPBACK = """
import sys
from streamlit import net_util
from streamlit.web.server.starlette import starlette_server

def looked_up():
    print("LOOKED UP AN ADDRESS", flush=True)

net_util.get_external_ip = net_util.get_internal_ip = looked_up
bind = starlette_server._bind_socket
starlette_server._bind_socket = lambda address, *rest: bind("127.0.0.1", *rest)
"""


@pytest.fixture(scope="session")
def start_server(tmp_path_factory):
    """Run Python code that serves on `{port}`; gives the process, its port and its log's path."""

    @contextmanager
    def start(code, **environment):
        folder, port = tmp_path_factory.mktemp("server"), free_port("127.0.0.1", 0)
        with (folder / "log").open("w") as log:
            process = subprocess.Popen(
                [sys.executable, "-c", ON_LOOPBACK + code.replace("{port}", str(port))],
                env=os.environ | {"SATPRED_HOME": str(folder), **environment},
                cwd=folder,
                stdout=log,
                stderr=log,
            )
        try:
            deadline = time.monotonic() + 60
            while process.poll() is None and time.monotonic() < deadline:
                if "satpred is at" in (folder / "log").read_text():
                    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                        break
                time.sleep(0.05)
            yield process, port, folder / "log"
        finally:
            process.terminate()
            process.wait()

    return start
