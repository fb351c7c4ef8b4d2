"""Which claims get a new account, under which settings."""

import click
import pytest
from flask import Flask

from app.account_pages.provider import Provider
from app.accounts.admission import objections
from app.cli.common import load_settings
from app.settings import Settings


def why_not(claims, issuer="https://login.example.edu", sign_up=False, **rules):
    """What the log says, which is nothing for somebody who gets in."""
    settings = Settings(oidc_issuer=issuer, sign_up=sign_up, **{f"oidc_{name}": rules[name] for name in rules})
    return "; ".join(objection.detail for objection in objections(settings, claims))


def verified(address, **claims):
    return {"email": address, "email_verified": True, **claims}


@pytest.mark.parametrize("address", ["a@example.edu", "A@EXAMPLE.Edu", "a@cs.kent.ac.uk", "a@x.cs.kent.ac.uk"])
def test_an_address_at_a_named_domain_gets_in(address):
    assert why_not(verified(address), domains="@Example.EDU, *.kent.ac.uk") == ""


@pytest.mark.parametrize(
    "address",
    [
        "a@alumni.example.edu",
        "a@notexample.edu",
        "a@example.edu.example.com",
        "a@kent.ac.uk",
        "a@westkent.ac.uk",
        "a@example.edu@example.com",
        "a@example.com@example.edu",
        "a@example.edu\n",
        "a@cs.\N{KELVIN SIGN}ent.ac.uk",
        "example.edu",
        ["a@example.edu"],
        None,
    ],
)
def test_an_address_that_only_resembles_one_does_not(address):
    assert "the claim 'email' is" in why_not(verified(address), domains="example.edu *.kent.ac.uk")


@pytest.mark.parametrize("rule", [{"domains": "example.edu"}, {"claim": "email", "claim_values": "a@example.edu"}])
def test_an_address_must_be_verified(rule):
    said = (True, "true", False, "false", 1, "", None)
    reasons = [why_not(verified("a@example.edu", email_verified=each), **rule) for each in said]
    assert reasons[:2] == ["", ""]
    assert all("the claim 'email_verified' is" in reason for reason in reasons[2:])


def test_at_google_an_organisation_must_manage_the_account():
    google = {"issuer": "https://accounts.google.com/", "domains": "example.edu,gmail.com"}
    assert "'hd' is missing" in why_not(verified("a@example.edu"), **google)
    assert "not in RUNG_OIDC_DOMAINS" in why_not(verified("a@example.com", hd="example.com"), **google)
    assert why_not(verified("a@example.edu", hd="example.edu"), **google) == ""
    assert why_not(verified("a@gmail.com"), **google) == ""


@pytest.mark.parametrize(
    ("claim", "values", "claims"),
    [
        ("groups", "staff, Data 101", {"groups": ["other", "Data 101"]}),
        ("groups", '["cn=staff,dc=edu"]', {"groups": "cn=staff,dc=edu"}),
        ("realm_access.roles", "staff", {"realm_access": {"roles": ["staff"]}}),
        ("https://example.edu/roles", "staff", {"https://example.edu/roles": ["staff"]}),
        ("enrolled", "true", {"enrolled": True}),
        ("year", "2027", {"year": 2027}),
    ],
)
def test_a_claim_that_holds_a_named_value_gets_in(claim, values, claims):
    assert why_not(claims, claim=claim, claim_values=values) == ""
    assert f"the claim {claim!r} is missing" in why_not({"realm_access": "x"}, claim=claim, claim_values=values)


@pytest.mark.parametrize("held", ["Staff", "former staff", "sta", "", [], [["staff"]], {"staff": False}, True])
def test_a_value_must_match_exactly(held):
    assert f"the claim 'groups' is {held!r}" in why_not({"groups": held}, claim="groups", claim_values="staff")


@pytest.mark.parametrize("sign_up", [True, False])
def test_either_rule_is_enough_and_they_hold_whether_sign_up_is_open_or_not(sign_up):
    rules = {"sign_up": sign_up, "domains": "example.edu", "claim": "groups", "claim_values": "guests"}
    assert why_not(verified("a@example.edu"), **rules) == why_not({"groups": ["guests"]}, **rules) == ""
    assert all(name in why_not(verified("a@example.com"), **rules) for name in ("'email'", "'groups'"))


def test_everybody_gets_in_only_with_open_sign_up_or_a_star():
    assert why_not({}, sign_up=True) == why_not({}, domains="*") == ""
    assert "RUNG_SIGN_UP is false" in why_not(verified("a@example.edu"))


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("DOMAINS", "example.edu,ada@example.edu", 'RUNG_OIDC_DOMAINS: "ada@example.edu" is not a domain'),
        ("DOMAINS", "*example.edu", "is not a domain"),
        ("CLAIM", "groups", "together"),
        ("CLAIM_VALUES", "staff", "together"),
        ("CLAIM_VALUES", "[staff", "RUNG_OIDC_CLAIM_VALUES: write it as"),
        ("AUTH_METHOD", "post", "RUNG_OIDC_AUTH_METHOD: .*client_secret_post"),
    ],
)
def test_a_setting_that_cannot_work_is_named(monkeypatch, name, value, message):
    monkeypatch.setenv(f"RUNG_OIDC_{name}", value)
    with pytest.raises(click.UsageError, match=message):
        load_settings()


def test_domains_without_a_provider_are_refused_as_they_would_limit_nothing():
    with pytest.raises(OSError, match="Also set RUNG_OIDC_ISSUER"):
        Provider.configured(Flask(__name__), Settings(oidc_domains="example.edu"))
