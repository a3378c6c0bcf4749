"""Tables, from files, frames and pasted text: what their columns hold and mean."""
