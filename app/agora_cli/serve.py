"""Serve the essay to this machine alone, and open it in your browser.

examples:
  agora serve
  agora serve --port 8080 --no-browser
"""

import argparse
import errno
import sys
import threading
import webbrowser
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from agora import AgoraError

SITE = Path(__file__).with_name("site")
SELF_REMOVING_WORKER = b"""
const ours = (name) => name.startsWith(`agora ${registration.scope} `);
const clear = (names) => Promise.all(names.filter(ours).map((n) => caches.delete(n)));
const leave = () => caches.keys().then(clear).then(() => registration.unregister());
// It leaves at once, since Chromium can keep it waiting on an older worker for minutes.
// The install must not wait for that, as the removal waits for the install.
addEventListener("install", () => { skipWaiting(); leave(); });
addEventListener("message", (event) => event.waitUntil(leave()));
addEventListener("activate", (event) => event.waitUntil(leave()));
"""


class Files(SimpleHTTPRequestHandler):
    # Browsers insist on these types, and some systems register other ones.
    extensions_map = {  # noqa: RUF012
        ".js": "text/javascript",
        ".mjs": "text/javascript",
        ".wasm": "application/wasm",
    }

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        """Stay quiet: a line for each file would bury the address."""


class LocalFiles(Files):
    """Serves the site, but not the service worker that keeps it for use offline.

    That worker would outlive this server, and answer for the next program on its port.
    The one that is sent instead removes itself, and whatever an earlier one cached.
    """

    def do_GET(self) -> None:
        if self.path != "/service-worker.js":
            super().do_GET()
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/javascript")
        self.send_header("Content-Length", str(len(SELF_REMOVING_WORKER)))
        self.end_headers()
        self.wfile.write(SELF_REMOVING_WORKER)


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, folder: Path, port: int, handler: type[Files] = Files) -> None:
        super().__init__(("127.0.0.1", port), partial(handler, directory=str(folder)))

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A browser that leaves in the middle of a download is not an error."""
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=int, default=8000, help="default: 8000; 0 picks a free one"
    )
    parser.add_argument(
        "--no-browser", action="store_true", help="only print the address"
    )


def run(arguments: argparse.Namespace) -> None:
    if not (SITE / "index.html").exists():
        raise AgoraError("The site is not built yet. Run: python3 build.py")
    try:
        server = Server(SITE, arguments.port, LocalFiles)
    except (OSError, OverflowError) as error:
        busy = isinstance(error, OSError) and error.errno == errno.EADDRINUSE
        problem = "is already in use" if busy else f"cannot be used ({error})"
        raise AgoraError(
            f"Port {arguments.port} {problem}. Choose another with --port."
        ) from None
    with server:
        address = f"http://127.0.0.1:{server.server_port}/"
        print(f"Agora is at {address} (Ctrl-C stops it)", flush=True)
        if not arguments.no_browser:
            threading.Thread(
                target=webbrowser.open, args=[address], daemon=True
            ).start()
        server.serve_forever()
