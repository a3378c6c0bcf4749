"""The Streamlit app. It calls only the public interface of `nx_treessl`."""
