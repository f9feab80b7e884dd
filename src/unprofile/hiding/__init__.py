"""Hide facts before any method runs, and list those that are left after the last one."""
