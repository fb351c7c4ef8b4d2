"""Honest programs behave as under plain `python`, but for what docs/python-differences.md lists."""

from textwrap import dedent

import pytest

from tests.sandbox.patience import AMPLE
from tests.support import plain_python


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    font_cache = tmp_path_factory.mktemp("fonts")
    return lambda source: plain_python.run_plain(source, 120, font_cache)


@pytest.fixture
def as_plain(run, plain):
    """Asserts that a program prints something, and the same in both places."""

    def as_plain(source, exit_code=0):
        expected, result = plain(dedent(source)), run(dedent(source), limits=AMPLE)
        assert expected.ending == f"exit code {exit_code}", expected.stderr
        assert expected.stdout
        assert (result.exit_code, result.limit, result.stdout) == (exit_code, None, expected.stdout), result.stderr
        return result

    return as_plain
