"""A static host under a sub-path, which a test can cut off or give a new build."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

PREFIX = "/ders%20notu/book/"


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        name = unquote(urlsplit(self.path).path.removeprefix(PREFIX))
        self.server.asked.append(name)
        if not self.server.is_cut(name):
            super().do_GET()

    def translate_path(self, path):
        return super().translate_path(path.removeprefix(PREFIX[:-1]))

    def end_headers(self):
        self.send_header("Cache-Control", "max-age=600")  # as GitHub Pages does
        super().end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def hosting(book):
    """`asked` lists the files asked for; one for which `is_cut` holds gets no reply."""
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(Handler, directory=book)
    ) as host:
        host.address = f"http://127.0.0.1:{host.server_port}{PREFIX}"
        host.asked, host.is_cut = [], lambda name: False
        threading.Thread(target=host.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield host
        finally:
            host.shutdown()
