"""What a text states about its author, or about a private person in their life."""

from dataclasses import dataclass, field

#: A word is a fact when the tagger gives that at least this probability. A miss costs more than
#: a needless mask, so it is well under a half.
THRESHOLD = 0.3


@dataclass(frozen=True, slots=True)
class Fact:
    """Something that a text states.

    Args:
        start: Where it starts in the text, in code points.
        end: Where it ends.
        text: The words that state it.
        kind: One of the kinds that can be masked, such as "place", or else "term".
        detail: What it is within its kind, such as "medicine". This may change between versions.
        score: How likely it is to be a fact, from 0 to 1. A pattern or a term gives 1.
        is_public: It names a well-known person, place or body that is only talked about.
        other_details: What else it may be within its kind, with the likeliest first.
    """

    start: int
    end: int
    text: str
    kind: str
    detail: str = field(default="", compare=False, repr=False)
    score: float = field(default=1.0, compare=False)
    is_public: bool = field(default=False, compare=False, repr=False)
    other_details: tuple[str, ...] = field(default=(), compare=False, repr=False)

    @property
    def is_unsure(self) -> bool:
        """It may be no fact at all, so it is not hidden, and is worth a person's look."""
        return self.score < THRESHOLD
