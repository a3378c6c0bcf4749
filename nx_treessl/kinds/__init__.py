"""Several kinds of node and link: the nodes' `names`, a `relation`, and `paths` of relations."""
