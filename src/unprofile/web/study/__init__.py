"""The server's side of the study tab."""
