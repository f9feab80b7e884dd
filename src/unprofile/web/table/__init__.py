"""The server's side of the table tab."""
