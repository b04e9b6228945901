"""A host that can go wrong in the ways that real ones do."""

import socket
import time
from contextlib import suppress
from pathlib import Path
from threading import Event
from urllib.parse import quote

from builder.server import Handler, Server

FOLDER = quote("/games/dice odds/")


class _Handler(Handler):
    def do_GET(self):  # noqa: N802
        host = self.server
        # A test may put an older folder in the place of a newer one, so dates say nothing.
        del self.headers["If-Modified-Since"]
        self.name = self.path.partition("?")[0].removeprefix(FOLDER)
        if self.path.partition("?")[0].endswith("/"):
            self.name += "index.html"
        # Outside the site: an empty page on its origin, and bytes on their way between a test and a page.
        if self.path == "/blank":
            return self._send(b'<link rel="icon" href="data:,">')
        if self.path in host.parcels:
            return self._send(host.parcels[self.path])
        host.sent.append(self.name)
        if self.name.endswith(host.missing) or not self.path.startswith(FOLDER):
            return self.send_error(404)
        if self.name.endswith(host.unavailable):
            return self.send_error(503)
        return super().do_GET()

    def do_PUT(self):  # noqa: N802
        self.server.parcels[self.path] = self.rfile.read(int(self.headers["Content-Length"]))
        self._send(b"")

    def _send(self, content):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def translate_path(self, path):
        return super().translate_path(path.replace(FOLDER, "/", 1))

    def guess_type(self, path):
        return "text/plain" if Path(path).name.endswith(self.server.mislabelled) else super().guess_type(path)

    def copyfile(self, source, output):
        host, content = self.server, source.read()
        if not self.name.endswith(host.cut + host.held):
            output.write(content)
            return
        # A page breaks off in its form, after its answer's headline.
        half = content.find(b"</form>") if b"</form>" in content and self.name.endswith(".html") else len(content) // 2
        output.write(content[:half])
        if self.name.endswith(host.held):
            host.released.wait()
            output.write(content[half:])


class Host(Server):
    """Serves the site from a folder. Each fault is a tuple of the endings of the file names that it strikes."""

    missing = unavailable = cut = held = mislabelled = ()

    def __init__(self, root):
        super().__init__(root, handler=_Handler)
        self.origin = self.url.removesuffix("/")
        self.url = self.origin + FOLDER
        self.sent, self.parcels, self.connections = [], {}, []
        self.released = Event()

    def mend(self):
        self.missing = self.unavailable = self.cut = self.held = self.mislabelled = ()
        self.released.set()

    def was_asked_for(self, ending):
        """Wait until `sent` has such a file."""
        for _ in range(1200):
            if any(name.endswith(ending) for name in self.sent):
                return
            time.sleep(0.05)
        raise AssertionError(f"Nothing asked for {ending}.")

    def process_request(self, request, client_address):
        self.connections.append(request)
        super().process_request(request, client_address)

    def stop(self):
        """Stop now, dropping open connections too, so that a browser is truly offline. Safe to call twice."""
        self.released.set()
        super().__exit__()
        for connection in self.connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def __exit__(self, *_):
        self.stop()
