import pytest

from unprofile import Rewriter
from unprofile.publish import open_output
from unprofile.run import rewrite_file
from unprofile.tables import Reading
from unprofile.tables.formats import is_gzip_name
from unprofile.tables.opening import open_sources
from unprofile.tables.source import writing


@pytest.fixture
def saved(tmp_path):
    """Save text or bytes under a name, and give the path."""

    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture(scope="session")
def copy():
    """Write a file again in its own format, with `change` applied to a column's texts."""

    def write(path, column="text", change=str.upper, drop=(), drop_rows=(), **reading):
        (source,) = open_sources(path, Reading(expected=(column,), **reading))
        column, drop = source.find(column), [source.find(name) for name in drop]
        output, number = path.with_name("out-" + path.name), 0
        with (
            open_output(output, is_gzip_name(output)) as stream,
            writing(source.writer(stream, drop)) as send,
        ):
            for record in source.scan():
                texts = [] if record.row is None else source.texts(record, column)
                number += record.row is not None
                if record.row is None or number not in drop_rows:
                    send((record, {a: change(t) for a, t in texts if change(t) != t}))
        return output

    return write


@pytest.fixture(scope="session")
def plain():
    return Rewriter(method="plain", seed=0)


@pytest.fixture(scope="session")
def wording():
    """Leaves names and other facts in."""
    return Rewriter(method="plain", mask="email", seed=0)


@pytest.fixture
def rewritten(tmp_path, plain):
    """Run `plain` over a file. Gives the output's path and the summary."""

    def run(path, suffix=None, rewriter=plain, **settings):
        output = tmp_path / f"rewritten{suffix or path.suffix}"
        return output, rewrite_file(path, output, rewriter.options, force=True, **settings)

    return run
