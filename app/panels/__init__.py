"""The panels beside the canvas, one per step of the work."""
