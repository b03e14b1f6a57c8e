"""A signer for the A2A citations extension, urn:citewire:citations:v1."""

from .captures import capture, capture_digest, cite, vouch
from .digests import canonical, digest, sha256
from .envelopes import envelope_error, envelope_id, envelopes_in, fingerprint, kind_of
from .hop import Hop, Parcel
from .signatures import Key, Receipt, open_receipt, sign_receipt

EXTENSION_URI = "urn:citewire:citations:v1"

__all__ = [
    "EXTENSION_URI",
    "Hop",
    "Key",
    "Parcel",
    "Receipt",
    "canonical",
    "capture",
    "capture_digest",
    "cite",
    "digest",
    "envelope_error",
    "envelope_id",
    "envelopes_in",
    "fingerprint",
    "kind_of",
    "open_receipt",
    "sha256",
    "sign_receipt",
    "vouch",
]
