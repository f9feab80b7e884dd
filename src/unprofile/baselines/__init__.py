"""The systems that the two papers compare. They check no meaning, so none is for release."""
