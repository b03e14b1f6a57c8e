"""Recognising, checking and fingerprinting envelopes."""

from typing import Any

from .digests import digest, sha256
from .schemas import problem

Json = dict[str, Any]

VERSION = "citation_contract_version"
SOURCE_TYPES = ("primary", "secondary", "tertiary", "model-generated")


def kind_of(value: Any) -> str | None:
    """What a data part is: envelope, request, receipt, capture or report. None for anything else."""
    if not isinstance(value, dict):
        return None
    if VERSION in value:
        return "envelope" if value.keys() & {"claim", "sources", "confidence"} else "request"
    if "claim" in value and isinstance(value.get("sources"), list):
        return "envelope"
    return value["citewire"] if value.get("citewire") in ("receipt", "capture", "report") else None


def envelope_id(envelope: Json) -> str | None:
    """None for an envelope that RFC 8785 cannot write."""
    try:
        return digest(envelope)
    except ValueError:
        return None


def envelopes_in(data: list[Any]) -> list[Json]:
    """The data parts that are envelopes, and then the envelopes that lie only within other data."""
    standing = [each for each in data if kind_of(each) == "envelope"]
    wrapped = []
    pending = [each for each in reversed(data) if kind_of(each) != "envelope"]
    while pending:
        match pending.pop():
            case {"citation_contract_version": _, "claim": str()} as envelope:
                wrapped.append(envelope)
            case {"citewire": str()}:
                pass
            case dict(members):
                pending.extend(reversed(members.values()))
            case list(items):
                pending.extend(reversed(items))
    if not wrapped:
        return standing
    ids = {envelope_id(each) for each in standing} - {None}
    return standing + [each for each in wrapped if envelope_id(each) not in ids]


def envelope_error(envelope: Json) -> str | None:
    """unsupported_version or invalid_envelope, or None for a valid envelope."""
    version = envelope.get(VERSION)
    if isinstance(version, str) and version != "1.0":
        return "unsupported_version"
    return "invalid_envelope" if problem("envelope-1.0", envelope) or not envelope_id(envelope) else None


def sources_of(envelope: Json) -> list[Json]:
    sources = envelope.get("sources")
    return [source for source in sources if isinstance(source, dict)] if isinstance(sources, list) else []


def _short(holder: Json, *names: str) -> str:
    return sha256(" ".join(holder[name] if isinstance(holder.get(name), str) else "" for name in names))[:16]


def fingerprint(envelope: Json) -> Json:
    confidence = envelope.get("confidence")
    return {
        "claim": _short(envelope, "claim"),
        "confidence": confidence if type(confidence) in (int, float) else None,
        "sources": [
            {
                "url": _short(source, "url"),
                "excerpt": _short(source, "supporting_excerpt"),
                "dates": _short(source, "publication_date", "retrieved_at"),
                "type": source["source_type"] if source.get("source_type") in SOURCE_TYPES else None,
            }
            for source in sources_of(envelope)
        ],
    }
