"""Formats that describe a graph node by node and edge by edge."""
