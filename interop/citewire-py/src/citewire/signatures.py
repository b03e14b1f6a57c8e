"""Ed25519 keys, and the compact JWS of receipts and vouchers."""

import base64
import json
import os
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from .digests import canonical, sha256
from .envelopes import Json
from .schemas import problem


def now() -> str:
    return datetime.now(timezone.utc).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _encode(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def _decode(text: str) -> bytes:
    data = base64.urlsafe_b64decode(text + "==")
    if _encode(data) != text:
        raise ValueError("Not the one spelling of these bytes in base64url.")
    return data


class Key:
    """A signing key, new or from a JWK. `public` is what other operators add to their trust lists."""

    def __init__(self, jwk: Json | None = None) -> None:
        self._key = Ed25519PrivateKey.from_private_bytes(_decode(jwk["d"])) if jwk else Ed25519PrivateKey.generate()
        self.public = _encode(self._key.public_key().public_bytes_raw())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Key":
        """The key in a JWK file. If there is no file, it is made, and only its owner can read it."""
        if Path(path).exists():
            return cls(json.loads(Path(path).read_bytes()))
        key = cls()
        jwk = {"kty": "OKP", "crv": "Ed25519", "x": key.public, "d": _encode(key._key.private_bytes_raw())}
        with open(path, "x", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            json.dump(jwk, file)
        return key

    def sign(self, kind: str, body: Json) -> str:
        header = {"alg": "EdDSA", "kid": self.public, "typ": f"citewire-{kind}"}
        signed = ".".join(_encode(canonical(each).encode()) for each in (header, body))
        return f"{signed}.{_encode(self._key.sign(signed.encode()))}"


def open_signed(kind: str, jws: Any) -> tuple[str, Json] | None:
    """The key and body of a receipt or a voucher, or None if it must be refused."""
    try:
        head, payload, signature = jws.split(".")
        header = json.loads(_decode(head))
        if header["alg"] != "EdDSA" or header["typ"] != f"citewire-{kind}" or "crit" in header:
            return None
        key = Ed25519PublicKey.from_public_bytes(_decode(header["kid"]))
        key.verify(_decode(signature), f"{head}.{payload}".encode())
        body = json.loads(_decode(payload))
    except (AttributeError, InvalidSignature, KeyError, RecursionError, TypeError, ValueError):
        return None
    return None if problem(f"{kind}-1", body) else (header["kid"], body)


@dataclass(frozen=True)
class Receipt:
    id: str
    jws: str
    key: str
    body: Json

    @property
    def parents(self) -> list[str]:
        return [parent for each in self.body["inputs"] for parent in each["parents"]]


def sign_receipt(key: Key, body: Json) -> Receipt:
    jws = key.sign("receipt", body)
    return Receipt(sha256(jws), jws, key.public, body)


def open_receipt(jws: Any) -> Receipt | None:
    signed = open_signed("receipt", jws)
    return Receipt(sha256(jws), jws, *signed) if signed else None
