"""One-line messages for the user. They never hold the user's text."""

import logging

logger = logging.getLogger("unprofile")
