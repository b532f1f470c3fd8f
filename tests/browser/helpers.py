"""Starting a real server and driving it in Chromium."""

import os
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

DECTREE = str(Path(sysconfig.get_path("scripts")) / "dectree")
STREAMLIT = [sys.executable, "-m", "streamlit"]
LAPTOP = {"width": 1366, "height": 768}
TABLET = {"width": 768, "height": 1024}
PATIENCE = 120
"""Seconds. The first tree on a fresh machine waits for numba to compile."""

# Resolves once the script has not been running for 200 ms on end; a click takes a moment to start it.
_IDLE = """() => new Promise((resolve) => {
    let since = performance.now();
    const timer = setInterval(() => {
        const app = document.querySelector('[data-testid="stApp"]');
        const idle = app?.dataset.testScriptState === "notRunning"
            && app.dataset.testConnectionState === "CONNECTED"
            && !document.querySelector('[data-testid="stSkeleton"], [data-testid="stAppSkeleton"]');
        if (!idle) since = performance.now();
        if (performance.now() - since > 200) { clearInterval(timer); resolve(true); }
    }, 15);
})"""


class Server(NamedTuple):
    link: str
    """The address that the server printed."""
    port: int
    log: Path
    pid: int


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(command, port, data_dir, env=None):
    """Run `command` from an empty folder until it has printed its link and listens on `port`."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "server.log"
        variables = {**os.environ, "DECTREE_DATA_DIR": str(data_dir), "PYTHONUNBUFFERED": "1", **(env or {})}
        with log.open("w") as output:
            process = subprocess.Popen(command, cwd=folder, env=variables, stdout=output, stderr=output)
        try:
            yield Server(_wait_for_link(process, log, port), port, log, process.pid)
        finally:
            process.kill()
            process.wait()


def serving_dectree(data_dir, port=None, env=None):
    """The real `dectree` command."""
    port = port or free_port()
    return serving([DECTREE, "--port", str(port), "--no-browser"], port, data_dir, env)


def under_memory_cap(gigabytes, command):
    return ["sh", "-c", f'ulimit -v {int(gigabytes * 1e9 / 1024)} && exec "$@"', "sh", *command]


def serving_script(script, data_dir):
    """A Streamlit script of the tests' own, on loopback and without telemetry."""
    port = free_port()
    flags = ["--server.address=127.0.0.1", f"--server.port={port}", "--server.headless=true"]
    flags += ["--browser.gatherUsageStats=false", "--server.fileWatcherType=none"]
    root = str(Path(__file__).resolve().parents[2])
    return serving([*STREAMLIT, "run", str(script), *flags], port, data_dir, {"PYTHONPATH": root})


def _wait_for_link(process, log, port):
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        links = [word for word in log.read_text().split() if word.startswith(f"http://127.0.0.1:{port}")]
        with socket.socket() as probe:
            if links and probe.connect_ex(("127.0.0.1", port)) == 0:
                return links[0]
        time.sleep(0.05)
    raise RuntimeError(f"The server did not start:\n{log.read_text()}")


def wait_idle(page):
    """Wait until Streamlit has finished running the page."""
    page.wait_for_function(_IDLE, timeout=PATIENCE * 1000)


def visit(page, link):
    page.goto(link)
    wait_idle(page)


def go_to(page, title):
    """Change page as a user does, which keeps the session."""
    page.get_by_test_id("stTopNavLink").filter(visible=True).filter(
        has=page.get_by_text(title, exact=True)
    ).click()
    wait_idle(page)


def downloaded(page, button):
    """The bytes of the file that a click on `button` saves."""
    with page.expect_download() as saving:
        button.click()
    return Path(saving.value.path()).read_bytes()


def watch_outside_requests(context):
    """A list that collects every address off this machine that a page tries. None is let through."""
    attempts = []

    def is_outside(url):
        parts = urlsplit(url)
        return parts.scheme in {"http", "https", "ws", "wss"} and parts.hostname not in {
            "127.0.0.1",
            "localhost",
        }

    def refuse(route):
        attempts.append(route.request.url)
        route.abort()

    def watch(page):
        page.on("websocket", lambda ws: is_outside(ws.url) and attempts.append(ws.url))

    context.route(is_outside, refuse)
    context.on("page", watch)
    # What the Content-Security-Policy stops never becomes a request, but it was still tried.
    context.expose_function("reportBlocked", lambda url: is_outside(url) and attempts.append(url))
    context.add_init_script("addEventListener('securitypolicyviolation', (e) => reportBlocked(e.blockedURI))")
    return attempts


def start_chromium(playwright, path):
    """Chromium that can resolve no name, so that its own background traffic stays here too."""
    rules = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
    return playwright.chromium.launch(executable_path=path, args=[rules])


def upload(page, side, *files):
    """Drop files on the Data page's "Past class" or "Current class" box, and wait until they are taken."""
    box = page.get_by_test_id("stFileUploader").filter(has_text=side).locator("input[type=file]")
    emptied = box.element_handle()
    box.set_input_files(list(files))
    page.wait_for_function("(box) => !box.isConnected", arg=emptied, timeout=PATIENCE * 1000)
    wait_idle(page)


def choose(page, label, option):
    """Pick an option in a select box."""
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()
    page.keyboard.press("Escape")
    wait_idle(page)


def enter(page, label, text):
    """Type into a text or number box."""
    box = page.get_by_label(label, exact=True)
    box.fill(text)
    box.press("Enter")
    wait_idle(page)
