import pytest
from hypothesis import settings
from pdfs import BACKENDS

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--update", action="store_true", help="rewrite tests/reference, and the outputs in the docs")


@pytest.fixture(params=BACKENDS)
def backend(request):
    return request.param
