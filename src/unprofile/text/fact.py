"""What a text states about its author, or about a private person in their life."""

from dataclasses import dataclass, field

#: A word is a fact when the tagger gives that at least this probability. A miss costs more than
#: a needless mask, so it is well under a half.
THRESHOLD = 0.3


@dataclass(frozen=True, slots=True)
class Fact:
    """Something that a text states, in its code points `start:end`."""

    start: int
    end: int
    text: str
    #: One of the kinds that can be masked, such as "place", or "term".
    kind: str
    #: What is known of it within its kind, such as "medicine". It may change between versions.
    detail: str = field(default="", compare=False, repr=False)
    #: How likely the tagger holds it to be a fact, from 0 to 1. A pattern or a term gives 1.
    score: float = field(default=1.0, compare=False)
    #: It is the name of a well-known person, place or body that is only talked about.
    is_public: bool = field(default=False, compare=False, repr=False)
    #: What else it may be within its kind, the likeliest first.
    other_details: tuple[str, ...] = field(default=(), compare=False, repr=False)

    @property
    def is_unsure(self) -> bool:
        """It may be no fact at all, so it is not hidden, and is worth a person's look."""
        return self.score < THRESHOLD
