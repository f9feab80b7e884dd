"""Run methods and audit them side by side."""
