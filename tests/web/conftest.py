"""Real servers on 127.0.0.1, and a real browser."""

import csv
import io
import random
import shutil
import socket
import tempfile
import threading
import time
import zipfile
from contextlib import ExitStack, contextmanager

import httpx2
import pytest
import uvicorn

from unprofile.rewriter import Rewriter
from unprofile.web.app import create_app
from unprofile.web.engine import Engine
from unprofile.web.warm_up import load_offer

PATIENCE = 120
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def _wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return outcome


@contextmanager
def _running(engine, offer, **access):
    app = create_app(engine, offer, **access)
    config = uvicorn.Config(app, log_config=None, access_log=False, ws="none")
    server = uvicorn.Server(config)
    with socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP) as listener:
        listener.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        _wait_until(lambda: server.started)
        try:
            with httpx2.Client(base_url=url, timeout=PATIENCE, trust_env=False) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join(PATIENCE)


@pytest.fixture(scope="session")
def wait_until():
    return _wait_until


@pytest.fixture(scope="session")
def engine():
    engine = Engine()
    yield engine
    engine.close()


@pytest.fixture(scope="session")
def offer(engine):
    """plain, whose output is fixed, and the real name finder."""
    return load_offer(engine, chains=["plain"])


@pytest.fixture(scope="session")
def neutral_offer(engine):
    return load_offer(engine, chains=["neutral"])


@pytest.fixture(scope="session")
def client(engine, offer):
    with _running(engine, offer) as client:
        yield client


@pytest.fixture
def start_server(engine, offer):
    """Starts a server for this test alone, and gives a client of it."""
    with ExitStack() as stack:
        yield lambda engine=engine, offer=offer, **access: stack.enter_context(
            _running(engine, offer, **access)
        )


def unpacked(archive):
    """The files of a download, by their paths within its one folder."""
    with zipfile.ZipFile(archive) as files:
        return {n.partition("/")[2]: files.read(n) for n in files.namelist() if n[-1] != "/"}


class Study:
    """A job on a server, driven as the page drives it."""

    def __init__(self, client, files):
        self.client = client
        self.path = f"/editor/studies/{client.post('/editor/studies').json()['id']}"
        for name, content in files.items():
            self.upload(name, content).raise_for_status()

    def upload(self, name, content, **query):
        return self.client.put(
            f"{self.path}/upload", params={"name": name, **query}, content=content
        )

    def get(self, part="", **query):
        return self.client.get(self.path + part, params=query).raise_for_status().json()

    def post(self, part, **body):
        return self.client.post(self.path + part, json=body)

    def choose(self, **choices):
        return self.post("/choices", **{"neural": False} | choices).raise_for_status().json()

    def correct(self, **change):
        return self.post("/corrections", **change).raise_for_status().json()

    def find(self, part, search):
        return self.get(part, search=search)["items"][0]["id"]

    def run(self, **choices):
        self.choose(**choices)
        self.post("/run").raise_for_status()
        _wait_until(lambda: not self.get()["step"])
        return self.get()

    def download(self, half):
        answer = self.client.get(f"{self.path}/download/{half}").raise_for_status()
        return unpacked(io.BytesIO(answer.content))


@pytest.fixture
def open_study():
    """Uploads files, by their names, to a client's server. The job is deleted after the test."""
    studies = []
    yield lambda client, files: studies.append(Study(client, files)) or studies[-1]
    for study in studies:
        if not study.client.is_closed:
            study.client.delete(study.path)


class Gate:
    """Holds every rewrite until it is opened, and records each batch."""

    def __init__(self):
        self.batches = []
        self.opened = threading.Event()

    def wait_for_work(self):
        _wait_until(lambda: self.batches)


@pytest.fixture
def gate(offer, monkeypatch):
    gate, rewrite = Gate(), Rewriter.rewrite

    def held(self, texts, **columns):
        gate.batches.append(list(texts))
        assert gate.opened.wait(PATIENCE)
        return rewrite(self, texts, **columns)

    monkeypatch.setattr(Rewriter, "rewrite", held)
    yield gate
    gate.opened.set()


@pytest.fixture
def stored_files(tmp_path, monkeypatch):
    """Lists the files that servers started after this fixture hold on disk."""
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return lambda: [path for path in folder.glob("*/*/**/*") if path.is_file()]


@pytest.fixture(scope="session")
def reviews(tmp_path_factory):
    """Invented reviews, in which only one group of authors gushes."""
    draw = random.Random(0)
    path = tmp_path_factory.mktemp("reviews") / "reviews.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "review", "group"])
        for number in range(200):
            dish = draw.choice(["soup", "pie", "salad", "bread", "coffee", "steak", "curry"])
            praise = (
                ["wonderful", "lovely", "fabulous"] if number % 2 else ["good", "fine", "solid"]
            )
            text = f"The {dish} at table {number} was {draw.choice(praise)}"
            group = "gushing" if number % 2 else "terse"
            writer.writerow([f"{number:03}", text + ("!!!" if number % 2 else "."), group])
    return path


@pytest.fixture(scope="session")
def chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    pytest.skip("No Chromium on PATH. On Debian: apt-get install chromium")


# Not for the session: Playwright's event loop would keep later tests from running their own.
@pytest.fixture(scope="module")
def browser(chromium):
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE * 100)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def open_page(browser):
    """Opens a client's editor. A script error, a policy violation or a foreign request fails."""
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    context.set_default_timeout(PATIENCE * 100)
    faults = []

    def on_dialog(dialog):
        if dialog.type == "beforeunload":
            dialog.page.warnings_before_leaving += 1
        elif dialog.type != "confirm":
            faults.append(dialog.message)
        dialog.accept()

    def open_page(client):
        page, home = context.new_page(), str(client.base_url)
        page.warnings_before_leaving = 0
        page.on("pageerror", faults.append)
        page.on("dialog", on_dialog)
        page.on("console", lambda note: "Policy" in note.text and faults.append(note.text))
        page.on("request", lambda sent: home in sent.url or faults.append(sent.url))
        page.goto(home)
        return page

    yield open_page
    context.close()
    assert faults == []
