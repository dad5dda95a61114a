"""The Linux launcher: a confined fork server, and a pseudo-terminal for each case."""
