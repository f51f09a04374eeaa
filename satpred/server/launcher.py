"""Starting the dashboard from a checkout or from an installed package."""

import os
import runpy
import socket
import sys
import threading
import time
import webbrowser
from contextlib import suppress
from pathlib import Path

from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.server.exposure import check_exposure, local_name, local_url
from satpred.settings import load_settings

USUAL_PORTS = range(8501, 8601)
# As flags, these outrank STREAMLIT_* variables that were set with some other app in mind.
SAFETY_FLAGS = (
    "--browser.gatherUsageStats=false",
    "--client.showErrorDetails=none",
    "--logger.hideWelcomeMessage=true",
    "--server.enableAgentApi=false",
    "--server.enableStaticServing=false",
    "--server.enableXsrfProtection=true",
    "--server.headless=true",
)


def app_script() -> Path:
    package = Path(__file__).resolve().parents[1]
    shipped = package / "_app" / "app.py"
    return shipped if shipped.exists() else package.parent / "app.py"


def serve(host: str = "127.0.0.1", port: int | None = None, open_browser: bool = True) -> None:
    """Become `streamlit run app.py`, in this process, so that stopping it leaves nothing behind."""
    check_exposure(host, load_settings().server)
    port = free_port(host, port)
    if open_browser:
        threading.Thread(target=_open_when_listening, args=(host, port), daemon=True).start()
    where = f"--server.address={host}", f"--server.port={port}"
    sys.argv = ["streamlit", "run", str(app_script()), *where, *SAFETY_FLAGS]
    runpy.run_module("streamlit", run_name="__main__")


def free_port(host: str, wanted: int | None) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    ports = USUAL_PORTS if wanted is None else [wanted]
    for port in ports:
        with suppress(OSError, OverflowError), socket.socket(family) as probe:
            # As the server does: connections of a stopped server must not hold its port.
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
            probe.bind((host, port))
            return int(probe.getsockname()[1])
    raise SatpredError(
        _(
            "Port {port} at {host} is in use or cannot be opened; choose another --port or --host.",
            port=str(ports[0]),
            host=host,
        )
    )


def _open_when_listening(host: str, port: int) -> None:
    while True:
        with suppress(OSError), socket.create_connection((local_name(host), port), timeout=1):
            break
        time.sleep(0.1)
    webbrowser.open(local_url(host, port))
