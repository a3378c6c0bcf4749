"""The public functions. Node names stop here; below there are only indices."""
