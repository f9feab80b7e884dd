"""The words that Reddy and Knight's method leaves alone.

They are those of NLTK's English list, whose data would need a separate download.
"""

_GROUPS = (
    "i me my myself we our ours ourselves you your yours yourself yourselves",
    "he him his himself she her hers herself it its itself they them their theirs themselves",
    "what which who whom when where why how this that these those here there",
    "am is are was were be been being have has had having do does did doing can will should",
    "a an the all any both each few more most other some such no own same",
    "and but if or nor because as until while than so",
    "of at by for with about against between into through during before after above below",
    "to from up down in out on off over under",
    "again further then once not only too very just now",
    # The halves of contractions.
    "s t d ll m o re ve y ain aren couldn didn doesn don hadn hasn haven isn ma mightn mustn",
    "needn shan shouldn wasn weren won wouldn",
)
_STOP_WORDS = frozenset(word for group in _GROUPS for word in group.split())


def is_stop_word(key: str) -> bool:
    return key == "n't" or _STOP_WORDS.issuperset(key.split("'"))
