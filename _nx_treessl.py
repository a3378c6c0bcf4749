"""What NetworkX learns of this backend at import. It must stay free of imports."""

_NOTES = {
    "harmonic_function": "",
    "local_and_global_consistency": "",
    "pagerank": "",
    "resistance_distance": "Weights must be positive.",
    "effective_graph_resistance": "Weights must be positive.",
}


def backend_info() -> dict[str, object]:
    return {
        "backend_name": "treessl",
        "project": "nx-treessl",
        "package": "nx_treessl",
        "short_summary": "Faster node classification, PageRank and resistances.",
        "functions": {
            name: {"additional_docs": note} if note else {} for name, note in _NOTES.items()
        },
    }
