"""Generated accounts with their devices and payments. The bad ones work in rings."""

from typing import TYPE_CHECKING

import networkx as nx
import numpy as np

if TYPE_CHECKING:
    import pandas as pd

_CATEGORIES = ("gift cards", "groceries", "fuel", "books", "clothes", "travel", "games", "pharmacy")
_RING, _RING_DEVICES, _ON_RING_DEVICE = 8, 3, 0.85  # accounts, devices, and share of their logins
_HOUSEHOLD_DEVICES = 0.8  # for each account, so that many are shared innocently


def account_tables(
    n_accounts: int = 600,
    *,
    bad_share: float = 0.08,
    payments: int = 4,
    gift_cards: float = 0.35,
    seed: int = 0,
) -> dict[str, "pd.DataFrame"]:
    """The tables ``logins``, ``payments``, ``merchants`` and ``accounts``, with its ``class``.

    `payments` is the mean number for an account. A bad account spends the share `gift_cards` of
    them on gift cards, so with 0 the payments say nothing.
    """
    import pandas as pd

    rng, accounts = np.random.default_rng(seed), np.arange(n_accounts)
    turn = rng.permutation(n_accounts)
    is_bad, ring = turn < round(bad_share * n_accounts), turn // _RING

    user = accounts.repeat(1 + rng.poisson(0.7, n_accounts))
    n_household = int(_HOUSEHOLD_DEVICES * n_accounts)
    of_ring = n_household + ring[user] * _RING_DEVICES + rng.integers(_RING_DEVICES, size=len(user))
    is_of_ring = is_bad[user] & (rng.random(len(user)) < _ON_RING_DEVICE)
    device = np.where(is_of_ring, of_ring, rng.integers(n_household, size=len(user)))
    device = rng.permutation(device.max() + 1)[device]

    n_merchants = max(n_accounts // 10, len(_CATEGORIES))
    category = rng.permutation(n_merchants) % len(_CATEGORIES)
    popularity = 1 / (np.arange(n_merchants) + 10)
    payer = np.sort(rng.integers(n_accounts, size=payments * n_accounts))
    merchant = rng.choice(n_merchants, len(payer), p=popularity / popularity.sum())
    is_gift = is_bad[payer] & (rng.random(len(payer)) < gift_cards)
    merchant[is_gift] = rng.choice(np.flatnonzero(category == 0), np.count_nonzero(is_gift))

    age = rng.lognormal(np.where(is_bad, 5.2, 6), 1).astype(int)
    classes = np.where(is_bad, "bad", "good")
    return {
        "logins": pd.DataFrame({"account": user, "device": device}),
        "payments": pd.DataFrame({"account": payer, "merchant": merchant}),
        "accounts": pd.DataFrame({"account": accounts, "days_open": age, "class": classes}),
        "merchants": pd.DataFrame(
            {"merchant": np.arange(n_merchants), "category": np.take(_CATEGORIES, category)}
        ),
    }


def accounts() -> nx.Graph:
    tables, G = account_tables(), nx.Graph(node_kind="kind", edge_kind="relation")
    for kind in ("account", "merchant"):
        rows = tables[f"{kind}s"].set_index(kind).to_dict("index")
        G.add_nodes_from(((kind, id), {"kind": kind, **row}) for id, row in rows.items())
    G.add_nodes_from((("device", id) for id in tables["logins"]["device"].tolist()), kind="device")
    for relation, name in (("used", "logins"), ("paid", "payments")):
        kind = tables[name].columns[1]
        pairs = tables[name].to_numpy().tolist()
        G.add_edges_from(((("account", a), (kind, b)) for a, b in pairs), relation=relation)
    return G
