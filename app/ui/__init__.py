"""The parts of the page that every panel uses. They show the model, and hold no work."""
