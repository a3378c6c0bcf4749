"""From the options to what a command works on, through the library's public readers."""
