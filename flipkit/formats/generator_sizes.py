"""How much each networkx generator would build, by its arguments, so that the limits can hold before it runs."""

import math
from collections.abc import Callable, Sequence

# Takes a generator's arguments, and estimates (nodes, edges), or (nodes, work, edges) if it does more work than that.
Estimator = Callable[..., tuple[float, ...]]


def _pairs(n: float) -> float:
    return n * (n - 1) / 2


def _dense(n: float) -> tuple[float, float]:
    """For a generator that may make an edge of every pair."""
    return n, _pairs(n)


def _sifted(n: float, share: float = 0) -> tuple[float, float, float]:
    """For a generator that looks at every pair, and keeps about this share of them, or only a few for each node."""
    return n, _pairs(n), _pairs(n) * min(share, 1)


def _sparse(n: float) -> tuple[float, float]:
    return n, 2 * n


def _tree(r: float, h: float) -> tuple[float, float]:
    """For a balanced tree with branching r and height h."""
    return _sparse(h + 1 if r <= 1 else (r ** (h + 1) - 1) / (r - 1))


def _grid(dim: Sequence[float], periodic: float = False) -> tuple[float, float]:
    nodes = math.prod(max(side, 1) for side in dim)
    return nodes, nodes * len(dim)


def _triangular_lattice(m: float, n: float, periodic: float = False) -> tuple[float, float]:
    nodes = (m + 1) * (n + 3) / 2
    return nodes, 3 * nodes


def _lobster(n: float, p1: float, p2: float) -> tuple[float, float]:
    """Its size is random, so this is several times the mean."""
    return _sparse(8 * (n + 1) / (1 - p1) / (1 - p2)) if max(p1, p2) < 1 else (0, 0)


def _kneser(n: float, k: float) -> tuple[float, float]:
    """Nodes are the k-subsets of n things, joined if disjoint. Logarithms keep huge binomials quick."""

    def choose(n: float) -> float:
        return math.exp(math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)) if n >= k else 0

    return choose(n), choose(n) * (k + choose(n - k))


# The parameters of each estimate are also all the arguments that a puzzle may pass to that generator.
SIZES: dict[str, Estimator] = {
    "LCF_graph": lambda n, shift_list, repeats: (n, n + len(shift_list) * repeats),
    "balanced_tree": _tree,
    "barabasi_albert_graph": lambda n, m: (n, n * m),
    "barbell_graph": lambda m1, m2: (2 * m1 + m2, 2 * _pairs(m1) + m2),
    "binomial_graph": lambda n, p: _sifted(n, p),
    "binomial_tree": lambda n: _sparse(2**n),
    "caveman_graph": lambda cliques, k: (cliques * max(k, 1), cliques * _pairs(k)),
    "chordal_cycle_graph": _sparse,
    "circulant_graph": lambda n, offsets: (n, n * len(offsets)),
    "circular_ladder_graph": lambda n: _sparse(2 * n),
    "complete_bipartite_graph": lambda n1, n2: (n1 + n2, n1 * n2),
    "complete_graph": lambda n: _dense(n),
    "complete_multipartite_graph": lambda *sizes: (sum(sizes), _pairs(sum(sizes)) - sum(map(_pairs, sizes))),
    "configuration_model": lambda degrees: (len(degrees), sum(degrees)),
    "connected_caveman_graph": lambda cliques, k: (cliques * max(k, 1), cliques * _pairs(k)),
    "connected_watts_strogatz_graph": lambda n, k, p: (n, 10 * n * k, n * k),
    "cycle_graph": _sparse,
    "degree_sequence_tree": lambda degrees: (len(degrees), sum(degrees)),
    "dense_gnm_random_graph": lambda n, m: (n, _pairs(n), min(m, _pairs(n))),
    "dorogovtsev_goltsev_mendes_graph": lambda n: _sparse((3**n + 3) / 2),
    "dual_barabasi_albert_graph": lambda n, m1, m2, p: (n, n * max(m1, m2)),
    "empty_graph": _sparse,
    "erdos_renyi_graph": lambda n, p: _sifted(n, p),
    "expected_degree_graph": lambda degrees: (len(degrees), sum(degrees)),
    "extended_barabasi_albert_graph": lambda n, m, p, q: (n, n * n * m, n * m),
    "fast_gnp_random_graph": lambda n, p: (n, _pairs(n) * p),
    "full_rary_tree": lambda r, n: (n, n + r),
    "generalized_petersen_graph": lambda n, k: _sparse(2 * n),
    "geographical_threshold_graph": lambda n, theta: _dense(n),
    "gn_graph": lambda n: _sifted(n),
    "gnc_graph": lambda n: (n, n * math.log(n + 1)),
    "gnm_random_graph": lambda n, m: (n, min(m, _pairs(n))),
    "gnp_random_graph": lambda n, p: _sifted(n, p),
    "gnr_graph": lambda n, p: _sparse(n),
    "graph_atlas": lambda i: _dense(7),
    "grid_2d_graph": lambda m, n, periodic=False: _sparse(max(m, 1) * max(n, 1)),
    "grid_graph": _grid,
    "havel_hakimi_graph": lambda degrees: (len(degrees), sum(degrees)),
    "hexagonal_lattice_graph": lambda m, n, periodic=False: _sparse(2 * (m + 1) * (n + 1)),
    "hkn_harary_graph": lambda k, n: (n, n * k / 2),
    "hnm_harary_graph": lambda n, m: (n, m),
    "hypercube_graph": lambda n: (2**n, n * 2 ** (n - 1)),
    "interval_graph": lambda intervals: _dense(len(intervals)),
    "kneser_graph": _kneser,
    "ladder_graph": lambda n: _sparse(2 * n),
    "lollipop_graph": lambda m, n: (m + n, _pairs(m) + n),
    "margulis_gabber_galil_graph": lambda n: (n * n, 4 * n * n),
    "mycielski_graph": lambda n: (3 * 2 ** (n - 2), 3.5 * 3 ** (n - 2)),
    "navigable_small_world_graph": lambda n: _sifted(n * n),
    "newman_watts_strogatz_graph": lambda n, k, p: (n, n * k),
    "paley_graph": lambda p: _dense(p),
    "path_graph": _sparse,
    "planted_partition_graph": lambda groups, k, p_in, p_out: _sifted(groups * max(k, 1), max(p_in, p_out)),
    "powerlaw_cluster_graph": lambda n, m, p: (n, n * m),
    "random_cograph": lambda n: _dense(2**n),
    "random_geometric_graph": lambda n, radius: _sifted(n, math.pi * radius**2),
    "random_internet_as_graph": lambda n: _sifted(n + 6),
    "random_k_out_graph": lambda n, k, alpha: (n, n * n * k, n * k),
    "random_labeled_rooted_tree": _sparse,
    "random_labeled_tree": _sparse,
    "random_lobster_graph": _lobster,
    "random_powerlaw_tree": _sparse,
    "random_partition_graph": lambda sizes, p_in, p_out: _sifted(sum(sizes) + len(sizes), max(p_in, p_out)),
    "random_regular_graph": lambda d, n: (n, n * d / 2),
    "random_unlabeled_rooted_tree": lambda n: (n, n**2.5, n),
    "random_unlabeled_tree": lambda n: (n, n**2.5, n),
    "relaxed_caveman_graph": lambda cliques, k, p: (cliques * max(k, 1), cliques * _pairs(k)),
    "ring_of_cliques": lambda cliques, size: (cliques * size, cliques * (_pairs(size) + 1)),
    "scale_free_graph": lambda n: (n, 3 * n),
    "star_graph": lambda n: _sparse(n + 1),
    "stochastic_block_model": lambda sizes, p: _sifted(sum(sizes) + len(sizes), max(map(max, p))),
    "sudoku_graph": lambda n=3: (n**4, 1.5 * n**6),
    "tadpole_graph": lambda m, n: _sparse(m + n),
    "triangular_lattice_graph": _triangular_lattice,
    "turan_graph": lambda n, r: _dense(n),
    "visibility_graph": lambda series: (len(series), len(series) ** 3 / 6, _pairs(len(series))),
    "watts_strogatz_graph": lambda n, k, p: (n, n * k / 2),
    "waxman_graph": lambda n, beta=0.4, alpha=0.1: _sifted(n, beta * alpha),
    "wheel_graph": _sparse,
    "windmill_graph": lambda n, k: (n * k, n * _pairs(k) + n * k),
}
