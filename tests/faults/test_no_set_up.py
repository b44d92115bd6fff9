import pytest

from tests.support.services import free_port
from tests.support.sites import Site

pytestmark = pytest.mark.slow


def test_killing_the_only_process(tmp_path, survives):
    port = free_port()
    with Site(tmp_path) as site:
        server = site.serve(port=port)
        with survives(site):
            server.kill()
            server.wait()
            site.serve(port=port)
