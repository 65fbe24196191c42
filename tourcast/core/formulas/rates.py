"""Whether a formula gives a count or a rate, and what a rate is a rate of."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import reduce

from tourcast.core.formulas.parsing import Node, Operation, names_in

Factors = Counter[Node]  # of a product, each with its power
IsCount = Callable[[str], bool]


def gives_count(node: Node, is_count: IsCount) -> bool:
    return _degree(node, is_count) > 0


def _degree(node: Node, is_count: IsCount) -> float:
    """The power with which it grows if all counts do."""
    if not isinstance(node, Operation):
        return isinstance(node, str) and is_count(node)
    degrees = [_degree(term, is_count) for term in node.terms]
    match node:
        case Operation("*"):
            return sum(degrees)
        case Operation("/"):
            return degrees[0] - degrees[1]
        case Operation("^", (_, float(power))):
            return degrees[0] * power
    return max(degrees)


def factors_of(node: Node, rates: Mapping[str, Factors]) -> Factors:
    """Calculated `rates` are opened up, so that occupancy times room rate cancels rooms sold."""
    match node:
        case str(name) if name in rates:
            return rates[name].copy()
        case Operation("*" | "/" as operator, (left, right)):
            factors = factors_of(left, rates)
            (factors.update if operator == "*" else factors.subtract)(factors_of(right, rates))
            return factors
        case Operation("+" | "-" | "min" | "max", terms):
            varying = [term for term in terms if names_in(term)]
            if len(varying) == 1:
                return factors_of(varying[0], rates)
    return Counter([node])


def base_of(factors: Factors, is_count: IsCount) -> Node | None:
    """The counts that it is divided by: its weights, when periods are taken together."""
    below = [node for node, power in factors.items() if power < 0 and gives_count(node, is_count)]
    return reduce(lambda one, other: Operation("*", (one, other)), below) if below else None
