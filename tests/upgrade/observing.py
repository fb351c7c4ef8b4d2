"""What each person gets from a site, through addresses that 0.1.0 has too. Both releases run this file."""

import json
import re

STEPS = ("c/practice/s", "c/practice/more", "c/exam/s", "c/exam/gaps", "c/renamed/twice")


def client_with(app, cookie):
    client = app.test_client()
    client.set_cookie("rung", cookie)
    return client


def observe(app, cookies):
    """`cookies` has each person's session cookie."""
    return {name: _seen_by(client_with(app, cookie)) for name, cookie in cookies.items()}


def _seen_by(client):
    session, export = client.get("/api/session").json, client.get("/account/export").json
    seen = {
        "who": [session["user"], session["identity"]] if session["user"] else None,
        "progress": client.get("/api/progress").json,
        # The rows of the export are in no promised order.
        "export": {
            table: sorted(json.dumps(row, sort_keys=True) for row in rows) if isinstance(rows, list) else rows
            for table, rows in export.items()
        },
    }
    for step in STEPS:
        for what in ("draft", "history"):
            reply = client.get(f"/api/steps/{step}/{what}")
            seen[f"{what} of {step}"] = reply.json if reply.status_code == 200 else reply.status_code
    for address in re.findall(r'href="(/classes/\d+)"', client.get("/classes").text):
        for query in ("", "?details", "?decimal_comma"):
            reply = client.get(f"{address}/gradebook.csv{query}")
            seen[f"{address}{query}"] = reply.text if reply.status_code == 200 else reply.status_code
            reply.close()
    return seen
