import pytest
from starlette.testclient import TestClient

from unprofile.web import guards
from unprofile.web.app import create_app
from unprofile.web.limits import MAX_BODY_BYTES

TOKEN = "a-token-for-this-test"
BODY = {"texts": ["Hello."]}


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:9", "127.0.0.1:8000", "[::1]:8000"])
def test_loopback_hosts_are_served(client, host):
    headers = {"Host": host, "Origin": f"http://{host}"}
    assert client.post("/v1/rewrite", json=BODY, headers=headers).status_code == 200


@pytest.mark.parametrize("path", ["/", "/health", "/static/main.js", "/v1/options"])
@pytest.mark.parametrize(
    "host", ["site.example", "localhost.site.example", "a@localhost", "192.0.2.1"]
)
def test_a_foreign_host_is_refused(client, host, path):
    answer = client.get(path, headers={"Host": host})
    assert answer.status_code == 403
    assert "Host header" in answer.text


@pytest.mark.parametrize("origin", ["https://site.example", "null", "http://127.0.0.1:1", ""])
def test_a_foreign_origin_is_refused(client, origin):
    for method in ("POST", "OPTIONS"):
        answer = client.request(method, "/v1/rewrite", json=BODY, headers={"Origin": origin})
        assert answer.status_code == 403
        assert "Origin header" in answer.text
        assert "access-control-allow-origin" not in answer.headers


def test_the_servers_own_address_and_allowed_names_are_served(engine, offer):
    app = create_app(engine, offer, hosts=["Editor.example"])
    # In-process: no connection is made to this address.
    client = TestClient(app, base_url="http://192.0.2.1:8000")
    hosts = ["192.0.2.1:8000", "editor.example", "192.0.2.2:8000"]
    assert [client.get("/health", headers={"Host": h}).status_code for h in hosts] == [
        200,
        200,
        403,
    ]


def test_with_a_token_only_the_page_and_health_are_open(start_server):
    client = start_server(token=TOKEN)
    for path in ("/", "/health", "/static/main.js"):
        assert client.get(path).status_code == 200
    for path in ("/v1/rewrite", "/v1/options", "/editor/draft", "/editor/studies"):
        for header in (b"", b"Bearer wrong", TOKEN.encode(), "Bearer é".encode()):
            assert (
                client.post(path, json=BODY, headers={"Authorization": header}).status_code == 401
            )
    client.headers["Authorization"] = f"Bearer {TOKEN}"
    assert client.post("/v1/rewrite", json=BODY).status_code == 200
    assert "HTTPBearer" in client.get("/openapi.json").json()["components"]["securitySchemes"]


@pytest.mark.parametrize("chunked", [False, True])
def test_an_oversized_body_is_refused(client, chunked):
    parts = [b'{"texts": []', *[b" " * MAX_BODY_BYTES] * 3, b"}"]
    answer = client.post(
        "/v1/rewrite",
        content=iter(parts) if chunked else b"".join(parts),
        headers={"Content-Type": "application/json", "Connection": "close"},
    )
    assert answer.status_code == 413
    assert "2 MiB" in answer.text


def test_an_oversized_upload_is_refused_and_deleted(stored_files, start_server, monkeypatch):
    monkeypatch.setattr(guards, "MAX_UPLOAD_BYTES", 2**20)
    rows = iter([b"text\n", *[b"a row\n" * 100_000] * 3])
    client = start_server()
    study = f"/editor/studies/{client.post('/editor/studies').json()['id']}"
    assert client.put(f"{study}/upload?name=a.csv", content=rows).status_code == 413
    assert [path.name for path in stored_files()] == ["key.json"]


def test_only_an_upload_may_be_large(client):
    answer = client.post("/editor/studies/any/choices", content=b" " * (MAX_BODY_BYTES + 1))
    assert answer.status_code == 413


@pytest.mark.parametrize("path", ["/", "/static/main.js", "/health", "/missing", "/v1/rewrite"])
def test_every_answer_carries_the_strict_policy(client, path):
    headers = client.get(path).headers
    policy = headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy
    assert headers["Cache-Control"] == "no-store"
