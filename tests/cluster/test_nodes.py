"""Two web nodes and two runners act as one site."""

import contextlib
import http.client
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from app.settings import Settings
from app.storage import postgres
from app.storage.database import Database
from sandbox.client import RunnerClient, WrongTokenError
from sandbox.protocol import Caller, Job
from tests.support import eventually
from tests.support.cluster import HELD, STEP, TOKEN, same_learner, start_together

COUNT_TABLES = """
CREATE TABLE made (name text);
CREATE FUNCTION note() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO made SELECT object_identity FROM pg_event_trigger_ddl_commands() WHERE command_tag = 'CREATE TABLE';
END $$;
CREATE EVENT TRIGGER noting ON ddl_command_end EXECUTE FUNCTION note();
"""
WAITING = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'"


def test_a_learner_moves_between_nodes_which_keep_nothing(cluster):
    ada = cluster.nodes[0].learner("ada")
    elsewhere = same_learner(ada, cluster.nodes[1])
    ada.ok("PUT", f"{STEP}/draft", {"code": "print(", "revision": 0})
    assert elsewhere.ok("GET", f"{STEP}/draft")["code"] == "print("
    assert not elsewhere.ok("POST", f"{STEP}/check", {"code": "print(2)"})["passed"]
    assert ada.ok("POST", f"{STEP}/check", {"code": "print(1)"})["passed"]
    assert elsewhere.ok("GET", "/api/progress")["steps"] == {"c/l/s": {"best_score": 1, "attempts": 2}}
    assert [list(node.data.iterdir()) for node in cluster.nodes] == [[], []]


def test_two_nodes_that_start_at_once_migrate_once(cluster, stack, new_postgres_database):
    url = new_postgres_database()
    nodes = [cluster.web_node(name, database_url=url) for name in ("first", "second")]
    watcher = stack.enter_context(psycopg.connect(url, autocommit=True))
    watcher.execute(COUNT_TABLES)
    database = stack.enter_context(contextlib.closing(Database(Settings(database_url=url))))
    with ThreadPoolExecutor() as pool:
        with database.write() as gate:  # holds both back until both are about to migrate
            postgres.lock_for_migration(gate)
            starting = pool.submit(start_together, stack, nodes)
            eventually(lambda: watcher.execute(WAITING).fetchone() == (2,), 120)
        starting.result()
    assert watcher.execute("SELECT count(*) FROM made WHERE name = 'public.learners'").fetchone() == (1,)
    assert same_learner(nodes[0].learner("ada"), nodes[1]).ok("GET", "/api/session")["user"] == "ada"


def test_a_learner_gets_one_turn_however_many_nodes_they_use(cluster):
    greedy = cluster.nodes[0].learner("greedy")
    tabs = [same_learner(greedy, node) for node in cluster.nodes * 4]
    with ThreadPoolExecutor(len(tabs)) as pool:
        runs = [pool.submit(tab.ok, "POST", f"{STEP}/run", {"code": HELD}) for tab in tabs]
        try:
            eventually(lambda: sum(cluster.metric("rung_queue_depth")) == 8, 60)
            depths = cluster.metric("rung_queue_depth")
            assert sorted(depths) == [0, 8]
            for node in cluster.nodes:
                status, reply = same_learner(greedy, node).call("POST", f"{STEP}/run", {"code": ""})
                assert (status, "earlier programs" in reply["error"]) == (503, True)

            # Others are served by both runners, though the busy one has a single slot.
            before = cluster.metric("rung_runs_total finished")

            def both_have_served():
                assert cluster.visitor().ok("POST", f"{STEP}/check", {"code": "print(1)"})["passed"]
                return all(map(float.__gt__, cluster.metric("rung_runs_total finished"), before))

            eventually(both_have_served, 60)
            assert cluster.metric("rung_queue_depth") == depths
        finally:
            replies = cluster.let_go(runs)
    assert [reply["stdout"] for reply in replies] == ["1\n"] * 8


def test_metrics_add_up_over_nodes_workers_and_runners(cluster):
    names = ("rung_runs_total finished", "rung_runs_total raised", "rung_run_seconds_count", "rung_run_seconds_sum")
    before = [sum(cluster.metric(name)) for name in names]
    for node in cluster.nodes * 3:
        for code in ("import time; time.sleep(0.05)", "1 / 0", "1 / 0"):
            node.learner().ok("POST", f"{STEP}/run", {"code": code})
    *counts, seconds = (sum(cluster.metric(name)) - old for name, old in zip(names, before, strict=True))
    assert counts == [6, 12, 18]
    assert seconds > 0
    assert cluster.proxy.get("/metrics").status == 404


@pytest.mark.parametrize("token", ["", TOKEN.upper()])
def test_a_runner_refuses_a_caller_without_the_token(cluster, token):
    before = cluster.metric("rung_wait_seconds_count")
    for url in (cluster.proxy.runner_url, f"https://localhost:{cluster.runners[0].port}"):
        stranger = RunnerClient(url, token, cluster.tls / "ca.pem")
        with contextlib.closing(stranger), pytest.raises(WrongTokenError):
            stranger.run(Job("print(1)"), Caller("stranger"))
    assert cluster.metric("rung_wait_seconds_count") == before


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"secret_key": "another-key-" * 3}, "different secret key"),
        ({"runner_token": "another-token-" * 3}, "another RUNG_RUNNER_TOKEN"),
        ({"runner_ca": ""}, "certificate is not trusted"),
    ],
    ids=["key", "token", "authority"],
)
def test_a_node_that_disagrees_with_the_others_does_not_start(cluster, stack, changes, message):
    with pytest.raises(RuntimeError, match=message):
        stack.enter_context(cluster.web_node(f"odd-{next(iter(changes))}", **changes))


def test_behind_tls_the_cookie_is_secure_and_the_address_is_the_clients_own(cluster):
    lies = {"X-Forwarded-For": "203.0.113.9", "X-Forwarded-Proto": "http"}
    assert "; Secure" in cluster.proxy.get("/api/session", lies, source="127.0.0.9").getheader("Set-Cookie")

    def logged():
        return {line.get("address") for node in cluster.nodes for line in node.log_lines()} - {None, "127.0.0.1"}

    assert eventually(logged) == {"127.0.0.9"}


def test_plain_http_leads_to_tls(cluster):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", cluster.proxy.http_port)) as connection:
        connection.request("GET", "/learn/c", headers={"Host": "rung.example"})
        assert connection.getresponse().getheader("Location") == "https://rung.example/learn/c"
