"""Requests generated from the schema, valid and not, never give a 5xx."""

import pytest
import schemathesis
from fastapi import FastAPI
from hypothesis import HealthCheck, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from unprofile.web.editor_routes import editor_routes
from unprofile.web.jobs import Jobs
from unprofile.web.table_routes import table_routes

QUICK = settings(
    max_examples=25,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


def load(document):
    schema = schemathesis.openapi.from_dict(document)
    schema.config.seed = 0
    return schema


@pytest.fixture
def public_schema(client):
    return load(client.get("/openapi.json").json())


@pytest.fixture
def page_schema(engine, offer):
    """The page's own routes, which the published schema leaves out."""
    app = FastAPI()
    app.include_router(editor_routes(engine, offer))
    app.include_router(table_routes(Jobs(engine), offer))
    return load(app.openapi())


public = schemathesis.pytest.from_fixture("public_schema")
private = schemathesis.pytest.from_fixture("page_schema")


@public.parametrize()
@QUICK
def test_the_api_keeps_to_its_schema(case, client):
    conformance = [status_code_conformance, content_type_conformance, response_schema_conformance]
    case.call_and_validate(base_url=str(client.base_url), checks=[not_a_server_error, *conformance])


@private.parametrize()
@settings(QUICK, max_examples=8)
def test_the_pages_routes_never_fail(case, client):
    case.call_and_validate(base_url=str(client.base_url), checks=[not_a_server_error])
