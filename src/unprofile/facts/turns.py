"""What the finder needs to know of a text that is one passage of a document."""

from dataclasses import dataclass

#: How much of the passage before is read.
BEFORE_CHARACTERS = 200


# No repr: it holds the user's text.
@dataclass(frozen=True, repr=False)
class Turn:
    document: str
    #: The passage before, which may be the question that this one answers.
    before: str = ""
    #: The names of the document's speakers, which are looked for in its passages.
    speakers: tuple[str, ...] = ()
    #: It is a title, a note or the like. Whoever these name is taken for a private person.
    is_aside: bool = False
