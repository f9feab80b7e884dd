"""The local editor and its HTTP API."""
