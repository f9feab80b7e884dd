"""One-line messages for the user. They never hold the user's text.

One that names a setting is logged as an `errors.Phrase`.
"""

import logging
from collections.abc import Callable

logger = logging.getLogger("unprofile")

#: Told the name of a stage, and how much of how much is done.
Progress = Callable[[str, int, int], None]
