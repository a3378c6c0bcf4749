"""What a table's columns mean: for edges, labels and nodes, in files and DataFrames.

Names suggest, and a sample of the cells confirms. Each question has a list of named rules with
an example each. One clear reading is taken; several get an error that names the option.
"""
