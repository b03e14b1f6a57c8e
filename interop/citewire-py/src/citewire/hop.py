"""One agent's part in one task."""

from collections.abc import Collection
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from .captures import capture_digest, is_intact
from .digests import digest, sha256
from .envelopes import Json, envelope_error, envelope_id, envelopes_in, fingerprint, kind_of, sources_of
from .signatures import Key, Receipt, now, open_receipt, open_signed, sign_receipt

MAX_RECEIPTS = 1000


@dataclass
class Parcel:
    """What a message or a task carries. `receipt` is set on those that a hop emits."""

    text: str
    data: list[Any]
    task_id: str | None = None
    message_id: str | None = None
    receipt: str | None = None

    def parts(self, kind: str) -> list[Json]:
        return [each for each in self.data if kind_of(each) == kind]


def _is_addressed(body: Json, parcel: Parcel) -> bool:
    if body.get("message_id"):
        return body["message_id"] == parcel.message_id
    return bool(body.get("task_id")) and body["task_id"] == parcel.task_id


class Hop:
    """Receives parcels, and signs what it emits. `envelopes` is what it will pass on."""

    def __init__(self, agent: str, key: Key, task_id: str) -> None:
        self.agent, self.key, self.task_id = agent, key, task_id
        self.envelopes: list[Json] = []
        self.inputs: list[Json] = []
        self._declared: list[Json] = []
        self._fingerprints: dict[str, Json] = {}
        self._receipts: dict[str, Receipt] = {}
        self._captures: dict[str, Json] = {}
        self._retrieved: list[str] = []

    def receive(self, parcel: Parcel, sender: str = "", in_reply_to: Parcel | None = None) -> Json:
        """Takes in a parcel, and returns the input that the receipt will record."""
        if len(parcel.parts("receipt")) > MAX_RECEIPTS:
            raise ValueError(f"The chain has over {MAX_RECEIPTS} receipts.")
        opened = [open_receipt(part.get("jws")) for part in parcel.parts("receipt")]
        carried = {receipt.id: receipt for receipt in opened if receipt}
        self._receipts.update(carried)

        named = dict.fromkeys(parent for receipt in carried.values() for parent in receipt.parents)
        parents = [each for each in carried if each not in named]
        if in_reply_to and in_reply_to.receipt and in_reply_to.receipt not in {*named, *parents}:
            parents.append(in_reply_to.receipt)
        head = carried.get(parents[0]) if len(parents) == 1 else None
        addressed = head is not None and _is_addressed(head.body, parcel)
        missing = [each for each in named if each not in self._receipts]

        listed = {each for receipt in carried.values() for each in receipt.body["captures"]}
        intact = [part for part in parcel.parts("capture") if is_intact(part)]
        signed = [part for part in intact if "voucher" in part or capture_digest(part) in listed]
        for part in signed:
            self._captures.setdefault(capture_digest(part), {}).update(part)

        arrived = [(envelope_id(each), each) for each in envelopes_in(parcel.data)]
        for key, envelope in arrived:
            if key not in self._fingerprints:
                self.envelopes.append(deepcopy(envelope))
            if key:
                self._fingerprints[key] = fingerprint(envelope)
        stated = [carried[each].body["fingerprints"] for each in parents if each in carried]
        misdescribed = any(
            key in prints and prints[key] != self._fingerprints[key] for prints in stated for key, _ in arrived
        )
        damage = {
            "receipt": None in opened or misdescribed,
            "answer": head and addressed and head.body["answer"] != sha256(parcel.text),
            "capture": len(signed if addressed and not missing else intact) < len(parcel.parts("capture")),
        }
        entry: Json = {"parents": parents, "envelopes": [key for key, _ in arrived if key]}
        if not addressed:
            entry["relay"] = sender
        if broken := [what for what, found in damage.items() if found]:
            entry["broken"] = broken
        if missing:
            entry["missing"] = missing
        self.inputs.append(entry)
        return entry

    def is_quoted(self, envelope: Json, trusted: Collection[str]) -> bool:
        """Whether each excerpt stands, letter for letter, in a capture of its URL that a trusted key vouches for.

        That says nothing of whether the excerpts support the claim.
        """
        vouched = set(self._retrieved)
        for receipt in self._receipts.values():
            vouched.update(receipt.body["captures"] if receipt.key in trusted else [])
        for named, part in self._captures.items():
            if (voucher := open_signed("voucher", part.get("voucher"))) and voucher[0] in trusted:
                vouched.add(named)
        evidence = [part for named, part in self._captures.items() if named in vouched]
        return not envelope_error(envelope) and all(
            any(
                part["capture"]["url"] == source["url"] and source["supporting_excerpt"] in part.get("text", "")
                for part in evidence
            )
            for source in sources_of(envelope)
        )

    def add(self, envelope: Json, *captures: Json) -> None:
        """Adds a claim, and vouches for the captures given, which the hop must have retrieved itself."""
        self.envelopes.append(envelope)
        for part in captures:
            self._captures[capture_digest(part)] = part
            self._retrieved.append(capture_digest(part))

    def revise(self, envelope: Json, **changes: Any) -> Json:
        """Replaces an envelope, and declares it."""
        revised = {**envelope, **changes}
        self.envelopes[self.envelopes.index(envelope)] = revised
        old, new = digest(envelope), digest(revised)
        earlier = [each for each in self._declared if each.get("as") == old]
        for each in earlier:
            each["as"] = new
        if not earlier and old != new and old in self._fingerprints:
            self._declared.append({"action": "revised", "envelope": old, "as": new})
        return revised

    def leave_out(self, envelope: Json) -> None:
        """Removes an envelope, and declares it."""
        self.envelopes.remove(envelope)
        key = digest(envelope)
        originals = [each["envelope"] for each in self._declared if each.get("as") == key] or [key]
        self._declared = [each for each in self._declared if each.get("as") != key]
        self._declared += [{"action": "unused", "envelope": each} for each in originals]

    def emit(self, text: str, message_id: str | None = None, signed_at: str | None = None) -> Parcel:
        """Signs a message or, with no `message_id`, the task's artifacts."""
        emitted = {key: fingerprint(each) for each in self.envelopes if (key := envelope_id(each))}
        body = {
            "version": 1,
            "agent": self.agent,
            "signed_at": signed_at or now(),
            "task_id": self.task_id,
            **({"message_id": message_id} if message_id else {}),
            "answer": sha256(text),
            "inputs": deepcopy(self.inputs),
            "emitted": [{"envelope": key, "flags": flags} for key, flags in self._flags(emitted).items()],
            "declared": deepcopy(self._declared),
            "fingerprints": {**self._fingerprints, **emitted},
            "captures": list(dict.fromkeys(self._retrieved)),
            "verdicts": [],
            "policy": digest({}),
            "judge": None,
        }
        receipt = sign_receipt(self.key, body)
        self._receipts[receipt.id] = receipt
        self._fingerprints.update(emitted)
        receipts = [{"citewire": "receipt", "jws": each.jws} for each in self._ancestry(receipt)]
        data = deepcopy([*self.envelopes, *self._captures.values(), *receipts])
        return Parcel(text, data, self.task_id, message_id, receipt.id)

    def _flags(self, emitted: dict[str, Json]) -> dict[str, list[str]]:
        """The parents' flags on each emitted envelope."""
        raised: dict[str, set[str]] = {}
        for parent in {parent for each in self.inputs for parent in each["parents"]} & self._receipts.keys():
            for each in self._receipts[parent].body["emitted"]:
                raised.setdefault(each["envelope"], set()).update(each["flags"])
        for each in self._declared:
            if each.get("as") in emitted:
                old, new = self._fingerprints[each["envelope"]], emitted[each["as"]]
                if {source["url"] for source in old["sources"]} & {source["url"] for source in new["sources"]}:
                    kept = raised.get(each["envelope"], set()) - {"compound_claim"}
                    raised.setdefault(each["as"], set()).update(kept)
        return {key: sorted(raised.get(key, ())) for key in emitted}

    def _ancestry(self, last: Receipt) -> list[Receipt]:
        """A receipt and its ancestors, in the order in which they came."""
        wanted, waiting = set(), [last.id]
        while waiting:
            if (key := waiting.pop()) in self._receipts and key not in wanted:
                wanted.add(key)
                waiting += self._receipts[key].parents
        return [receipt for key, receipt in self._receipts.items() if key in wanted]
