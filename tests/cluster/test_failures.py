"""The site when machines fail."""

import contextlib
from concurrent.futures import ThreadPoolExecutor

import psutil
import psycopg
import pytest

from tests.support import eventually, has_ended
from tests.support.cluster import HELD, STEP, Cluster, same_learner


@pytest.fixture
def cluster(stack, tmp_path, new_postgres_database):
    return Cluster(stack, tmp_path, new_postgres_database())


def kill(server):
    """As a power cut would."""
    processes = server.processes()
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()

    eventually(lambda: all(map(has_ended, processes)))
    server.stop()


def test_a_runner_killed_in_mid_check_costs_one_retry_and_no_wrong_verdict(cluster):
    ada, answer = cluster.nodes[0].learner("ada"), {"code": HELD, "request_id": "once"}
    with ThreadPoolExecutor() as pool:
        check = pool.submit(ada.call, "POST", f"{STEP}/check", answer)
        [folder] = eventually(cluster.held, 60)
        victim, survivor = sorted(cluster.runners, key=lambda runner: runner.data not in folder.parents)
        kill(victim)
        status, reply = check.result()
        assert (status, "The sandbox is not answering." in reply["error"]) == (503, True)
        assert ada.ok("GET", "/api/progress")["steps"] == {}
        [verdict] = cluster.let_go([pool.submit(ada.ok, "POST", f"{STEP}/check", answer)])
    assert verdict["passed"]
    assert ada.ok("GET", "/api/progress")["steps"] == {"c/l/s": {"best_score": 1, "attempts": 1}}

    # With no runner at all, /healthz says so, and learners can still read and type.
    kill(survivor)
    assert ada.call("GET", "/healthz")[0] == 503
    assert ada.ok("GET", "/healthz?only=database") == {"status": "ok"}
    guest = cluster.visitor()
    assert b"<html" in guest.ok("GET", "/learn/c/l/s")
    assert guest.ok("PUT", f"{STEP}/draft", {"code": "print(", "revision": 0})["revision"] == 1

    # A node that starts now says where it is only once there is a runner again.
    late = cluster.web_node("late")
    with ThreadPoolExecutor() as pool:
        starting = pool.submit(cluster.stack.enter_context, late)
        try:
            eventually(lambda: late.log.exists() and "Waiting for a runner" in late.log.read_text(), 120)
            assert not starting.done()
        finally:
            cluster.stack.enter_context(victim)
        starting.result()
    assert same_learner(ada, late).ok("POST", f"{STEP}/check", {"code": "print(1)"})["passed"]


def test_the_site_outlives_a_web_node_and_healthz_notices_the_database(cluster):
    guest = cluster.visitor()
    guest.ok("PUT", f"{STEP}/draft", {"code": "print(", "revision": 0})
    kill(cluster.nodes[1])
    assert [guest.ok("GET", f"{STEP}/draft")["code"] for _ in range(4)] == ["print("] * 4

    monitor = cluster.nodes[0].learner()
    name = psycopg.conninfo.conninfo_to_dict(cluster.database_url)["dbname"]
    with psycopg.connect(cluster.database_url, dbname="postgres", autocommit=True) as admin:
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        cut = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s"
        eventually(lambda: not admin.execute(cut, [name]).fetchall())
        assert [monitor.call("GET", path)[0] for path in ("/healthz", "/healthz?only=database")] == [503, 503]
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    eventually(lambda: monitor.call("GET", "/healthz")[0] == 200)

    # Its new connections still claim the database for its key.
    with pytest.raises(RuntimeError, match="different secret key"):
        cluster.stack.enter_context(cluster.web_node("odd", secret_key="another-key-" * 3))
    cluster.nodes[0].stop()
    cluster.stack.enter_context(cluster.web_node("rekeyed", secret_key="another-key-" * 3))
