"""Pictures of a graph and its prediction, for notebooks, web pages and the app."""
