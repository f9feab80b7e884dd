"""Pseudonyms that nobody can work out, or test a guess against, without the key."""

import hashlib
import hmac
import re

from unprofile.text.folding import fold

PSEUDONYM = re.compile(r"[a-z]+-[0-9a-f]{12}")


def keyed(key: bytes, purpose: str, value: str = "") -> str:
    """64 hexadecimal digits."""
    return hmac.new(key, f"{purpose}\0{value}".encode(errors="surrogatepass"), "sha256").hexdigest()


def key_of_seed(seed: int) -> bytes:
    return hashlib.sha256(f"pseudonyms {seed}".encode()).digest()


def pseudonym(key: bytes, kind: str, value: str) -> str:
    """The same value gets the same one in every column and file, so rows can still be linked."""
    digits = keyed(key, kind, value.strip() if kind in ("id", "secret") else fold(value))[:12]
    # A numeric id stays a number, and a spreadsheet keeps all 15 of its digits.
    return (
        str(10**14 + int(digits, 16)) if kind == "id" and value.isdecimal() else f"{kind}-{digits}"
    )
