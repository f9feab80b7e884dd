"""Requests generated from the schema, valid and not, never give a 5xx."""

import schemathesis
from fastapi import FastAPI
from hypothesis import HealthCheck, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from unprofile.web.editor.routes import editor_routes
from unprofile.web.study.jobs import Jobs
from unprofile.web.study.routes import study_routes

CONFORMANCE = [status_code_conformance, content_type_conformance, response_schema_conformance]


def fuzz(document, client, checks, examples):
    """The statuses that the generated requests got."""
    statuses = set()

    def try_operation(cases):
        @settings(
            max_examples=examples,
            derandomize=True,
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        )
        @given(cases)
        def send(case):
            response = case.call_and_validate(base_url=str(client.base_url), checks=checks)
            statuses.add(response.status_code)

        send()

    for result in schemathesis.openapi.from_dict(document).get_all_operations():
        operation = result.ok()
        try_operation(operation.as_strategy(GenerationMode.POSITIVE))
        if operation.body:
            try_operation(operation.as_strategy(GenerationMode.NEGATIVE))
    return statuses


def test_the_api_keeps_to_its_schema(client):
    document = client.get("/openapi.json").json()
    assert {200, 422} <= fuzz(document, client, [not_a_server_error, *CONFORMANCE], examples=40)


def test_the_pages_own_routes_never_fail(client, engine, offer):
    app = FastAPI()
    app.include_router(editor_routes(engine, offer))
    app.include_router(study_routes(Jobs(), engine, offer))
    document, study = app.openapi(), client.post("/editor/studies").json()["id"]
    client.put(f"/editor/studies/{study}/upload?name=a.txt", content=b"It is very good.")
    # The requests go to this one study, so none may make another or delete it.
    del document["paths"]["/editor/studies"], document["paths"]["/editor/studies/{job_id}"]
    for operation in (each for path in document["paths"].values() for each in path.values()):
        for parameter in operation.get("parameters", ()):
            if parameter["name"] == "job_id":
                parameter["schema"] = {"const": study}
    assert {200, 409, 422} <= fuzz(document, client, [not_a_server_error], examples=8)
    client.delete(f"/editor/studies/{study}")
