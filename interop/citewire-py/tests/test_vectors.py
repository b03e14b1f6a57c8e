import json
import re
from pathlib import Path

import pytest

import citewire as cw

HERE = Path(__file__).parent


def vectors(name):
    return json.loads((HERE.parents[2] / "spec" / "vectors" / f"{name}.json").read_text("utf-8"))


def each(cases):
    return pytest.mark.parametrize("case", cases, ids=[case["name"] for case in cases])


SIGNATURES = vectors("signatures")
KEYS = {name: cw.Key(jwk) for name, jwk in SIGNATURES["keys"].items()}


def parcel_of(case):
    parcel = case["parcel"]
    return cw.Parcel(parcel["text"], parcel["data"], parcel.get("task_id"), parcel.get("message_id"))


@each(vectors("canonical"))
def test_canonical_form(case):
    value = json.loads(case["json"])
    assert (cw.canonical(value), cw.digest(value)) == (case["canonical"], case["digest"])


@each(vectors("wrapped"))
def test_wrapped_envelopes(case):
    assert cw.envelopes_in(case["data"]) == case["envelopes"]


@each(vectors("envelopes"))
def test_envelope(case):
    value = case["value"]
    assert cw.kind_of(value) == case["kind"]
    if case["kind"] == "envelope":
        found = (cw.envelope_error(value), cw.envelope_id(value), cw.fingerprint(value))
        assert found == (case["error"], case["id"], case["fingerprint"])


@each(SIGNATURES["captures"])
def test_capture_and_voucher(case):
    record = {name: value for name, value in case["part"]["capture"].items() if name != "sha256"}
    part = cw.capture(text=case["part"]["text"], **record)
    assert cw.capture_digest(part) == case["digest"]
    assert cw.vouch(part, KEYS[case["key"]], case["signed_at"]) == case["part"]


@each(SIGNATURES["receipts"])
def test_receipt(case):
    receipt = cw.sign_receipt(KEYS[case["key"]], case["body"])
    assert (receipt.jws, receipt.id) == (case["jws"], case["id"])
    assert cw.open_receipt(case["jws"]) == receipt


@each(SIGNATURES["refused"])
def test_refused_receipt(case):
    assert cw.open_receipt(case["jws"]) is None


@each(vectors("chains"))
def test_input(case):
    assert cw.Hop("receiver", cw.Key(), "t").receive(parcel_of(case)) == case["input"]


def test_a_hop_makes_the_same_receipt_from_the_same_parcel():
    expected = next(case for case in SIGNATURES["receipts"] if case["name"] == "a revision and an unused envelope")
    hop = cw.Hop("editor", KEYS["editor"], "task-2")
    hop.receive(parcel_of(vectors("chains")[0]))
    hop.revise(hop.revise(hop.envelopes[0], claim="A draft."), claim="Ore output was up 14%.")
    hop.leave_out(hop.envelopes[1])
    assert hop.emit("Next.", "message-2", expected["body"]["signed_at"]).data[-1]["jws"] == expected["jws"]


def test_only_a_trusted_capture_is_evidence():
    hop = cw.Hop("receiver", cw.Key(), "t")
    hop.receive(parcel_of(vectors("chains")[0]))
    envelope, trusted = hop.envelopes[0], {KEYS["researcher"].public}
    invented = {**envelope, "sources": [{**envelope["sources"][0], "supporting_excerpt": "Ore fell."}]}
    assert hop.is_quoted(envelope, trusted)
    assert not hop.is_quoted(envelope, {KEYS["editor"].public})
    assert not hop.is_quoted(invented, trusted)


def test_an_excerpt_must_be_in_its_capture():
    with pytest.raises(ValueError, match="not in the capture"):
        cw.cite("Ore fell.", (cw.capture("https://mill.example/", "Ore rose."), "Ore fell."), confidence=1)


def test_the_readme_runs_and_keeps_its_key_private(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scope = {}
    exec(re.search(r"```python\n(.*?)```", (HERE.parent / "README.md").read_text("utf-8"), re.S)[1], scope)
    assert cw.Key.load("key.json").public == scope["key"].public
    assert (tmp_path / "key.json").stat().st_mode & 0o077 == 0
