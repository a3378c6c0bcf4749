"""The canvas, the card and the keys, hosted by a notebook instead of Streamlit."""
