"""What is to be played, and on which terms. Nothing here starts a process."""
