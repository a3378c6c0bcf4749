"""The script that Streamlit runs for each change on the page. Start it with ``nx-treessl app``."""

from nx_treessl.app.page import show

show()
