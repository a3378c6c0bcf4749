"""`classify`: weigh many kinds of evidence by how well they predict the given labels.

The steps, and where each is:

0. `inputs` prepares the graph and the features, once for any labels.
1. `holdout` hides the labels a fold at a time, and computes the `evidence` for them.
2. `weights` fits how much each kind counts, starting from the `prior`.
3. `shares` estimates how common each class is.
4. `forecast` says what accuracy to expect, and calibrates the probabilities to it.

`fitting` runs the steps, `record` is what they leave, and `classifier` answers from it.
"""

from collections.abc import Hashable, Mapping
from typing import Any

from ...convert import convert
from ...convert.kinds import asked_about
from ...labels import Labels, encode
from ...prediction import Classification
from ...runtime.checks import RandomSeed, resolve_seed
from .classifier import Classifier
from .given import checked_shares
from .inputs import prepare_inputs
from .record import Arguments, attributes_named


def classify(
    G: Any,
    labels: Labels,
    *,
    features: Any = None,
    prior: Any = None,
    class_shares: Mapping[Any, float] | None = None,
    kind: Hashable = None,
    weight: Hashable = "weight",
    seed: RandomSeed = None,
) -> Classification:
    """Give every node a class and a probability, from a few labels. There is nothing to tune.

    Each kind of evidence eⱼ (walks from the labelled nodes, the graph's shape, which classes link
    with which, the nodes' features, and more) scores every node for every class, and

        P(v is k) ∝ exp(Σⱼ wⱼ eⱼ(v, k) + bₖ).

    The weights w start from a prior that suits most graphs, and move as far as the labels warrant
    when each is hidden in turn. The offsets b say how common each class is. With one label per
    class the prior decides, and it assumes that linked nodes tend to be alike.

    Parameters
    ----------
    G : NetworkX graph, SciPy sparse array or PreparedGraph
        Weights are similarities. Direction is used where it helps.
    labels : mapping, pandas Series, integer array or str
        Node → class, or the name of a node attribute, with two classes or more. None and NaN
        mean unlabelled, and so does −1 in an array with a row for each node.
    features : DataFrame, array, sparse array, list of str or True, optional
        What is known of the nodes: a table by node, a matrix with a row for each node in the
        graph's order, the names of node attributes, or True for all attributes but the labels'.
        A table may hold numbers, categories, text, lists and gaps, and need not have every node.
    prior : DataFrame, optional
        Another model's probabilities, with a row for each node and a column for each class. If it
        was trained on these labels, it is used but adds nothing to the expected accuracy.
    class_shares : mapping, optional
        Class → its share of the graph, for some classes or all. By default they are estimated.
    kind : str, optional
        The kind of node to classify, in a graph that has several. By default that of the labels.
        `features` may then map each kind to its own.
    weight : str or None
        The edge attribute that holds the weight. None gives every edge weight 1.
    seed : int, random state or None
        Fixes the result, whatever the order of the nodes and the names of the classes.

    Returns
    -------
    Classification
        Its `scores` and `confidence` are probabilities. Its `method` has the ``weights``, the
        main ``finding``, the ``class_shares``, how each column of the ``features`` was used, how
        many rows were ``matched`` to nodes, and the ``unseen_share`` of the nodes whose class has
        no label yet, with a sentence in ``new_classes`` where that is notable. A node gets None
        if it has no path to a labelled node and no features or prior speak for it.

    Raises
    ------
    InputError
        If the labels are all of one class, or an argument cannot be used.

    See Also
    --------
    Prediction.apply : The same model on a later graph.
    evaluate, suggest_nodes : How good the answer is, and what to label next.
    generalized_ssl : One kind of walk, with its settings in your hands.

    Examples
    --------
    >>> prediction = ts.classify(nx.karate_club_graph(), {0: "Mr. Hi", 33: "Officer"}, seed=0)
    >>> prediction[5], bool(prediction.confidence[5] > 0.75)
    ('Mr. Hi', True)
    """
    random_seed, shares = resolve_seed(seed), checked_shares(class_shares)
    graph = asked_about(convert(G, weight), kind, labels)
    seeds = encode(graph, labels)
    column = labels if isinstance(labels, str) else None
    inputs = prepare_inputs(graph, features, prior, without=column)
    arguments = Arguments(shares, random_seed, weight, attributes_named(graph, features), column)
    model = Classifier.fit(inputs, seeds, arguments)
    if model.inputs.encoded is not None:
        model.inputs.encoded.notes(seeds.nodes, seeds.labels, warn=True)
    return Classification(model)
