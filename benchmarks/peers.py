"""Other solvers on a two-state problem: `peers.py MODEL PROBLEM.json` prints the proved least cost.

Each gets the problem in the form that suits it, imports only what it needs, and is spared the tie-break.
"""

import json
import sys
from itertools import count

Rows = list[tuple[list[int], int]]  # for each light, the variables of its switches (from 1) and their parity


def cp_sat(rows: Rows, costs: list[int], linear: bool, workers: int) -> int:
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    pressed = {switch: model.new_bool_var("") for switch in range(1, len(costs) + 1)}
    for row, parity in rows:
        own = [pressed[switch] for switch in row]
        if linear:
            model.add(sum(own) == 2 * model.new_int_var(0, len(own) // 2, "") + parity)
        else:
            model.add_bool_xor(own if parity else [*own, True])
    model.minimize(sum(cost * pressed[switch] for switch, cost in enumerate(costs, 1)))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = workers  # 0 is one for each core
    if solver.solve(model) != cp_model.OPTIMAL:
        sys.exit("no proof")
    return round(solver.objective_value)


def highs(rows: Rows, costs: list[int]) -> int:
    import highspy

    model = highspy.Highs()
    model.silent()
    model.setOptionValue("mip_rel_gap", 0)
    pressed = {switch: model.addBinary() for switch in range(1, len(costs) + 1)}
    for row, parity in rows:
        model.addConstr(sum(pressed[switch] for switch in row) - 2 * model.addIntegral(0, len(row) // 2) == parity)
    model.minimize(sum(cost * pressed[switch] for switch, cost in enumerate(costs, 1)))
    if model.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        sys.exit("no proof")
    return round(model.getObjectiveValue())


def cryptominisat(rows: Rows, costs: list[int]) -> int:
    from pycryptosat import Solver
    from pysat.card import ITotalizer

    solver, switches = Solver(), len(costs)
    solver.add_clause([switches, -switches])
    for row, parity in rows:
        solver.add_xor_clause(row, bool(parity))
    totalizer, best = None, switches
    while best and (model := solver.solve()[1]):
        best = sum(map(bool, model[1 : switches + 1]))
        if totalizer is None:
            totalizer = ITotalizer(list(range(1, switches + 1)), ubound=best)
            solver.add_clauses(totalizer.cnf.clauses)
        solver.add_clause([-totalizer.rhs[best - 1]])
    return best


def rc2(rows: Rows, costs: list[int]) -> int:
    from pysat.examples.rc2 import RC2, RC2Stratified
    from pysat.formula import WCNF

    formula, fresh = WCNF(), count(len(costs) + 1)
    for (total, *rest), parity in rows:
        for bit in rest:
            old, total = total, next(fresh)
            formula.extend([[-old, -bit, -total], [old, bit, -total], [old, -bit, total], [-old, bit, total]])
        formula.append([total if parity else -total])
    for switch, cost in enumerate(costs, 1):
        formula.append([-switch], weight=cost)
    kind = RC2 if max(costs) == 1 else RC2Stratified
    with kind(formula, adapt=True, exhaust=True, minz=True) as solver:
        solver.compute()
        return int(solver.cost)


def subsets(rows: Rows, costs: list[int]) -> int:
    masks = [(sum(1 << switch - 1 for switch in row), parity) for row, parity in rows]
    works = (x for x in range(2 ** len(costs)) if all((x & mask).bit_count() % 2 == parity for mask, parity in masks))
    return min(map(int.bit_count, works))


MODELS = {
    "cp-sat-xor": lambda *problem: cp_sat(*problem, linear=False, workers=0),
    "cp-sat-linear": lambda *problem: cp_sat(*problem, linear=True, workers=0),
    "cp-sat-alone": lambda *problem: cp_sat(*problem, linear=True, workers=1),
    "cryptominisat": cryptominisat,
    "highs": highs,
    "rc2": rc2,
    "subsets": subsets,
}

if __name__ == "__main__":
    with open(sys.argv[2]) as file:  # noqa: PTH123
        effects, board, costs = json.load(file)
    lights: list[list[int]] = [[] for _ in board]
    for switch, effect in enumerate(effects, 1):
        for light in effect:
            lights[light].append(switch)
    rows = [(row, state) for row, state in zip(lights, board, strict=True) if row]
    print(json.dumps({"status": "optimal", "cost": MODELS[sys.argv[1]](rows, costs or [1] * len(effects))}))
