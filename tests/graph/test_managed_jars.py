"""The download of Neo4j's jars, from a Maven repository served on loopback."""

import hashlib
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from worklore.core.errors import StartupError
from worklore.graph.managed.jars import Jar, install, pinned_jars

CORE = "/org/example/core/1.0/core-1.0.jar"
NATIVE = "/org/example/native/2.1/native-2.1-linux.jar"
FILES = {CORE: b"core" * 10_000, NATIVE: b"native" * 10_000}
JARS = [
    Jar(coordinates, len(FILES[path]), hashlib.sha256(FILES[path]).hexdigest())
    for coordinates, path in [
        ("org.example:core:1.0", CORE),
        ("org.example:native:2.1:linux", NATIVE),
    ]
]
INSTALLED = {"core-1.0.jar": FILES[CORE], "native-2.1-linux.jar": FILES[NATIVE]}


class Repository(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.server.files.get(self.path)
        if body is None:
            return self.send_error(404)
        self.server.served.append(self.path)
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:100] if self.path == self.server.cut_short else body)
        return None

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def mirror(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Repository) as server:
        server.files, server.served, server.cut_short = dict(FILES), [], None
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("WORKLORE_MAVEN_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("WORKLORE_CACHE_DIR", str(tmp_path / "my caché"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()


def jars_in(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*.jar")}


def test_jars_are_downloaded_once_with_progress_on_stderr(mirror, capsys):
    folder = install(JARS)
    first = capsys.readouterr()

    assert install(JARS) == folder
    assert jars_in(folder) == INSTALLED
    assert sorted(mirror.served) == [CORE, NATIVE]
    assert first.out == ""
    assert "100.0/100.0 kB" in first.err
    assert capsys.readouterr().err == ""


def test_simultaneous_starts_share_one_download(mirror):
    with ThreadPoolExecutor(4) as pool:
        (folder,) = set(pool.map(install, [JARS] * 4))

    assert jars_in(folder) == INSTALLED
    assert sorted(mirror.served) == [CORE, NATIVE]


def test_a_changed_jar_is_refused_and_not_kept(mirror, tmp_path):
    mirror.files[NATIVE] = b"something else"

    with pytest.raises(StartupError, match=r"native-2\.1-linux\.jar does not match .* SHA-256"):
        install(JARS)

    assert "native-2.1-linux.jar" not in jars_in(tmp_path)


def test_an_interrupted_download_resumes(mirror):
    mirror.cut_short = NATIVE
    with pytest.raises(StartupError, match="Cannot download native"):
        install(JARS)

    mirror.cut_short = None

    assert jars_in(install(JARS)) == INSTALLED
    assert mirror.served.count(CORE) == 1


def test_a_damaged_cache_is_mended(mirror):
    folder = install(JARS)
    (folder / "core-1.0.jar").write_bytes(b"rotten")
    left_by_a_killed_download = folder / "partial" / CORE.lstrip("/")
    left_by_a_killed_download.parent.mkdir(parents=True)
    left_by_a_killed_download.write_bytes(b"co")

    assert jars_in(install(JARS)) == INSTALLED
    assert mirror.served.count(NATIVE) == 1


def test_no_network_names_the_remedies(monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("WORKLORE_MAVEN_MIRROR", f"http://127.0.0.1:{deaf.getsockname()[1]}")

        with pytest.raises(StartupError, match=r"WORKLORE_MAVEN_MIRROR .* WORKLORE_NEO4J_URI"):
            install(JARS)


def test_a_refusal_does_not_show_the_mirrors_password(mirror, monkeypatch):
    monkeypatch.setenv("WORKLORE_MAVEN_MIRROR", f"http://me:s3cret@127.0.0.1:{mirror.server_port}")
    del mirror.files[CORE]

    with pytest.raises(StartupError, match="does not offer it") as raised:
        install(JARS)

    assert "s3cret" not in str(raised.value)


def test_an_unusable_cache_names_the_setting(tmp_path):
    (tmp_path / "my caché").write_text("a file, not a folder")

    with pytest.raises(StartupError, match="Set WORKLORE_CACHE_DIR"):
        install(JARS)


def test_no_two_pinned_jars_share_a_file_name():
    names = [jar.filename for jar in pinned_jars()]

    assert len(set(names)) == len(names) > 0
