"""The app without its screen: the work, the commands that change it, and what follows from it."""
