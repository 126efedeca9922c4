import hashlib
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """Empty the data folder, and give a function that has a local server publish an archive.

    It takes the archive and either its invented files or its bytes. It returns the host, which
    counts `requests` and can be given a `fault`.
    """
    host = SimpleNamespace(fault=None, requests=0, hung_up=threading.Event())

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            host.requests += 1
            if host.fault != "silent":
                self.send_response(404 if host.fault == "missing" else 200)
                self.send_header("Content-Length", str(len(host.body)))
                self.end_headers()
            if host.fault in ("silent", "missing"):
                self.rfile.read()  # returns once the client has closed its socket
                host.hung_up.set()
            else:
                damaged = {"cut off": host.body[:20], "altered": host.body[::-1]}
                self.wfile.write(damaged.get(host.fault, host.body))

        def log_message(self, *args):
            pass

    def publish(archive, content):
        host.body = content if isinstance(content, bytes) else zipped(content)
        host.folder = archive.folder
        monkeypatch.setattr(archive, "url", f"http://127.0.0.1:{server.server_port}/data.zip")
        monkeypatch.setattr(archive, "sha256", hashlib.sha256(host.body).hexdigest())
        monkeypatch.setattr(archive, "timeout", 60)
        return host

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("REC_DATA_DIR", str(tmp_path / "cache"))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield publish
        server.shutdown()


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()
