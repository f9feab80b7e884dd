"""The key of a study: its secret, and who has which pseudonym. A later wave can be given it."""

import hashlib
import json
import secrets
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from unprofile.errors import InputError
from unprofile.run.pseudonyms import keyed
from unprofile.text import english

FORMAT = 2
# None of these says much about its bearer's gender.
_FIRST_NAMES = english.words(
    "Addison Adair Ainsley Alex Amari Arden Ari Ashton Avery Bailey Billie Blair Blake Cameron "
    "Carey Casey Charlie Cory Dakota Dale Dana Darcy Devon Drew Eden Ellis Emerson Emery Finley "
    "Frankie Harley Harper Hayden Hollis Jamie Jesse Jody Jordan Jules Kai Keegan Kelly Kendall "
    "Kerry Kim Kiran Lee Lennox Leslie Linden Logan Marley Micah Morgan Noel Noor Parker Peyton "
    "Quinn Reese Remy Riley Robin Rory Rowan Sam Sasha Shannon Shay Sidney Skyler Tatum Terry Toni"
)
_SURNAMES = english.words(
    "Abbott Alder Arkwright Ashby Ashdown Atwell Aylward Bancroft Barlow Beckett Bellamy Birch "
    "Blythe Bramley Brook Calder Carrow Chadwick Colby Corbett Crane Cresswell Dalby Denholm "
    "Dunmore Eastwood Ellery Elwood Fairley Farrow Fenwick Fielding Garland Gresham Hadley Halden "
    "Harlow Hartley Hazel Holloway Ingram Irving Jessop Kemble Kendrick Kirby Langley Larkin "
    "Lowell Lyndon Maddox Marlow Mercer Milner Norwood Oakley Orwin Paxton Penrose Prescott "
    "Radley Ramsey Redfern Ridley Rushton Sawyer Selby Sheldon Stanway Tanner Thorne Tilney "
    "Upton Vance Varley Wakefield Walden Warwick Westcott Whitby Wilder Winslow Yardley Yates"
)


@dataclass
class Key:
    secret: bytes
    #: It was made by version 0.1.0, whose codes a later wave must repeat.
    has_long_codes: bool = False
    #: The style of pseudonyms that was last asked for.
    style: str = "codes"
    #: The participant that each id and name stands for, by its folded spelling.
    people: dict[str, str] = field(default_factory=dict)
    #: For each style, what each participant is called.
    pseudonyms: dict[str, dict[str, str]] = field(default_factory=dict)

    @classmethod
    def make(cls, content: bytes, seed: int | None) -> "Key":
        """With the input mixed in, even a short seed can't be guessed from the release alone."""
        return cls(secrets.token_bytes(32) if seed is None else _seeded(content, seed))

    @classmethod
    def read(cls, path: Path) -> "Key":
        try:
            stored = json.loads(path.read_text("utf-8-sig"))
            format, secret = stored["format"], bytes.fromhex(stored["key"])
            if format == 1:
                return cls(secret, has_long_codes=True)
            if format == FORMAT:
                tables = dict(stored["people"]), dict(stored["pseudonyms"])
                return cls(secret, stored["has_long_codes"], stored["style"], *tables)
        except OSError as error:
            raise InputError(f"Can't read {path}: {error.strerror}.", "Check the path.") from None
        except (ValueError, KeyError, TypeError):
            cause = f"{path} is not the key of a release, or is damaged."
            raise InputError(cause, "Give the private/key.json of the earlier release.") from None
        raise InputError(f"{path} is of a later format.", "Upgrade unprofile.")

    def to_json(self) -> str:
        tables = {name: value for name, value in vars(self).items() if name != "secret"}
        return json.dumps({"format": FORMAT, "key": self.secret.hex(), **tables}, indent=1) + "\n"

    def seed(self, purpose: str, value: str = "") -> int:
        return int(keyed(self.secret, purpose, value)[:32], 16)

    def id(self, value: str) -> str:
        """All ids share one space, so that a reply still points at its parent."""
        return f"id-{keyed(self.secret, 'id', value.strip())[:16]}"

    def codes(self, who: str) -> Iterator[str]:
        """What a participant may be called. The first that nobody else has is taken."""
        digits = keyed(self.secret, "author", who)
        yield f"author-{digits[:16]}" if self.has_long_codes else f"person-{digits[:8]}"
        yield f"person-{digits[:16]}"

    def names(self, who: str, avoided: Collection[str], is_full: bool) -> Iterator[str]:
        """Substitute names, in an order of the key's. None has one of the `avoided` words."""
        first, last = (
            sorted(names.difference(map(str.title, avoided))) or sorted(names)
            for names in (_FIRST_NAMES, _SURNAMES)
        )
        for attempt in count():
            draw, surname = divmod(self.seed("name", f"{who} {attempt}"), len(last))
            name = [first[draw % len(first)], last[surname], str(attempt)]
            # Where the short forms are used up, longer ones are tried.
            yield " ".join(name[: min(3, 1 + is_full + attempt // 40)])


def _seeded(content: bytes, seed: int) -> bytes:
    return hashlib.blake2b(str(seed).encode(), key=content, digest_size=32).digest()
