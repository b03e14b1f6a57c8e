"""Capture parts, their vouchers, and envelopes cut from them."""

from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from .digests import digest, sha256
from .envelopes import VERSION, Json
from .schemas import problem
from .signatures import Key, now, open_signed

_RECORD = "url sha256 retrieved_at complete title publisher publication_date source_type aliases regions".split()
_REGION_DETAIL = {"heading": "level", "page": "number", "table_row": "reading", "outside_main": "reason"}


def capture(url: str, text: str, **record: object) -> Json:
    """A capture part. All of `text` travels: of a private source, give only the passage, with complete=False."""
    if unknown := record.keys() - _RECORD:
        raise TypeError(f"A capture has no {', '.join(sorted(unknown))}.")
    defaults = {"retrieved_at": now(), "complete": True, "title": None, "publisher": None, "publication_date": None}
    part = {"citewire": "capture", "capture": {**defaults, **record, "url": url, "sha256": sha256(text)}, "text": text}
    if fault := problem("capture-1", part):
        raise ValueError(f"The capture is not valid. {fault}")
    return part


def _listed(holder: Json, names: list[str]) -> Json:
    return {name: holder[name] for name in names if name in holder}


def capture_digest(part: Json) -> str:
    record = _listed(part["capture"], _RECORD)
    if "regions" in record:
        record["regions"] = [
            _listed(region, ["start", "end", "kind", _REGION_DETAIL.get(region["kind"], "kind")])
            for region in record["regions"]
        ]
    return digest(record)


def vouch(part: Json, key: Key, signed_at: str | None = None) -> Json:
    """Signs a capture on its own, for a program that makes no receipts."""
    body = {"version": 1, "capture": capture_digest(part), "signed_at": signed_at or now()}
    return {**part, "voucher": key.sign("voucher", body)}


def is_intact(part: Json) -> bool:
    """Whether a capture part fits its schema, its text's digest and any voucher."""
    if problem("capture-1", part) or ("text" in part and sha256(part["text"]) != part["capture"]["sha256"]):
        return False
    try:
        named = capture_digest(part)
    except ValueError:
        return False
    if "voucher" not in part:
        return True
    voucher = open_signed("voucher", part["voucher"])
    return voucher is not None and voucher[1]["capture"] == named


def _source(part: Json, excerpt: str) -> Json:
    record = part["capture"]
    if excerpt not in part["text"]:
        raise ValueError(f"The excerpt is not in the capture of {record['url']}.")
    address = urlsplit(record["url"])
    return {
        "url": record["url"],
        "publisher": record["publisher"] or (address.hostname or "unknown").removeprefix("www."),
        "title": record["title"] or unquote(PurePosixPath(address.path).name) or record["url"],
        "publication_date": record["publication_date"],
        "retrieved_at": record["retrieved_at"],
        "supporting_excerpt": excerpt,
        "source_type": record.get("source_type", "secondary"),
    }


def cite(claim: str, *passages: tuple[Json, str], confidence: float) -> Json:
    """An envelope from pairs of a capture and an excerpt of it. All else about a source comes from its capture."""
    sources = [_source(*passage) for passage in passages]
    envelope = {VERSION: "1.0", "claim": claim, "sources": sources, "confidence": confidence}
    if fault := problem("envelope-1.0", envelope):
        raise ValueError(f"The envelope is not valid. {fault}")
    return envelope
