import os
import re
import signal
import socket
import subprocess
import sys

import httpx2
import pytest

from unprofile import InputError, UnprofileError
from unprofile.cli.serve import serve_command
from unprofile.options import DEFAULT_METHOD
from unprofile.web.server import check_access

TOKEN = "a-token-for-this-test"


def test_the_server_answers_logs_no_text_and_stops_cleanly(tmp_path):
    command = [sys.executable, "-m", "unprofile", "serve", "--port", "0", "--no-names"]
    environment = {**os.environ, "UNPROFILE_TOKEN": TOKEN, "TMPDIR": str(tmp_path)}
    with subprocess.Popen(
        [*command, "--method", DEFAULT_METHOD],
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            url = next(m[0] for line in server.stderr if (m := re.search(r"http://\S+", line)))
            assert url.startswith("http://127.0.0.1:")
            with httpx2.Client(base_url=url, timeout=120, trust_env=False) as client:
                body = {"texts": ["My husband keeps 41 zebras!!!"]}
                assert client.post("/v1/rewrite?zebras", json=body).status_code == 401
                client.headers["Authorization"] = f"Bearer {TOKEN}"
                (result,) = client.post("/v1/rewrite", json=body).json()["results"]
                named = {"texts": ["I met Ann Lee."], "mask": "name"}
                assert "I met [name]." in client.post("/v1/rewrite", json=named).text
            assert "partner" in result["text"]
            server.send_signal(signal.SIGINT)
            assert server.communicate(timeout=60) == ("", "")
        finally:
            server.kill()
    assert server.returncode == 0
    assert list(tmp_path.glob("unprofile-uploads-*")) == []


@pytest.mark.parametrize(
    ("host", "names", "token", "cause"),
    [
        ("0.0.0.0", [], None, "needs a token"),
        ("", [], None, "needs a token"),
        ("::", [], None, "needs a token"),
        ("127.0.0.1", ["proxy.example"], None, "needs a token"),
        ("0.0.0.0", [], "short", "16 or more"),
        ("127.0.0.1", ["https://proxy.example"], TOKEN, "no host name"),
    ],
)
def test_access_from_elsewhere_needs_a_good_token(host, names, token, cause):
    with pytest.raises(InputError, match=cause):
        check_access(host, names, token)


def test_a_busy_port_is_explained():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(UnprofileError, match=f"port {port}.*`port`"):
            serve_command(port=port)


def test_a_wrong_method_or_profile_stops_the_start(tmp_path):
    with pytest.raises(InputError, match="Unknown method 'fancy'"):
        serve_command(port=0, method=["plain", "fancy"])
    with pytest.raises(InputError, match="not a profile"):
        serve_command(port=0, profile=[tmp_path])
