"""What the finder needs to know of a text that is one passage of a document."""

from dataclasses import dataclass

#: How many characters of the previous passage are read.
BEFORE_CHARACTERS = 200
#: A bare name is read as the answer to this question. The tagger then misses one name in fifty,
#: where it would miss one in six.
NAME_QUESTION = "Who or what is it?"


# It has no repr, since it holds the user's text.
@dataclass(frozen=True, repr=False)
class Turn:
    document: str
    #: The passage before, which may be the question that this one answers.
    before: str = ""
    #: The names of the document's speakers, which are looked for in its passages.
    speakers: tuple[str, ...] = ()
    #: It is a turn of a conversation, whose other turns may repeat its facts.
    is_exchange: bool = False
    #: Its facts are hidden, and it is not reworded.
    is_spared: bool = False
    #: It is a title, a note or the like. Anyone whom it names is taken for a private person.
    is_aside: bool = False
