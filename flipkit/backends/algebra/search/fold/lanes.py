"""A vector of 32 integers as a Numba value.

Left to itself, the compiler widens 16-bit sums and vectorises only simple loops. These few intrinsics state the vector
operations outright, and LLVM maps them to whatever instructions the processor has.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

from flipkit.backends.algebra.search.fold.decision_order import LANES


class Lanes(types.Type):  # type: ignore[misc]
    """The Numba type of a vector of LANES signed integers, each of so many bits."""

    def __init__(self, bits: int) -> None:
        self.bits = bits
        super().__init__(name=f"Lanes({bits})")


@register_model(Lanes)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, ir.VectorType(ir.IntType(lanes.bits), LANES))


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Emit a pointer to a row of a table, as a vector. The table and the row are the first two arguments."""
    table = context.make_array(signature.args[0])(context, builder, arguments[0])
    vector = context.get_value_type(Lanes(signature.args[0].dtype.bitwidth))
    row = context.cast(builder, arguments[1], signature.args[1], types.intp)
    return builder.gep(builder.bitcast(table.data, vector.as_pointer()), [row])


# Each intrinsic takes the types of its arguments, and returns its signature and a function that emits its LLVM code.


def _load(_: Any, table: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=1)

    return Lanes(table.dtype.bitwidth)(table, row), emit


def _store(_: Any, table: Any, row: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=1)

    return types.void(table, row, value), emit


def _entry(_: Any, numbers: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(numbers)(context, builder, arguments[0])
        return builder.load(builder.gep(array.data, [arguments[1]]))

    return numbers.dtype(numbers, types.intp), emit


def _any_at_least(_: Any, lanes: Any, limit: Any) -> Any:
    """Whether any lane is at least the limit, which must fit a lane's integer type."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector, number = arguments
        one = builder.trunc(number, vector.type.element) if lanes.bits < 64 else number
        spread = builder.insert_element(vector, one, ir.IntType(32)(0))
        spread = builder.shuffle_vector(spread, spread, ir.Constant(ir.VectorType(ir.IntType(32), LANES), None))
        mask = builder.bitcast(builder.icmp_signed(">=", vector, spread), ir.IntType(LANES))
        return builder.icmp_unsigned("!=", mask, mask.type(0))

    return types.boolean(lanes, types.int64), emit


def _larger(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.icmp_signed(">", a, b), a, b)


def _binary(emit: Callable[[Any, Any, Any], Any]) -> Any:
    """An intrinsic from two vectors to a vector of the same type."""
    return intrinsic(lambda _, a, b: (a(a, b), lambda context, builder, signature, values: emit(builder, *values)))


def _unary(emit: Callable[[Any, Any], Any]) -> Any:
    """An intrinsic from a vector to a vector of the same type."""
    return intrinsic(lambda _, a: (a(a), lambda context, builder, signature, values: emit(builder, *values)))


load = intrinsic(_load)  # a row of a table that has 32 columns
store = intrinsic(_store)
entry = intrinsic(_entry)  # `numbers[index]`, without the test for a negative index that would double the work
any_at_least = intrinsic(_any_at_least)
larger = _binary(_larger)
_add = _binary(lambda builder, a, b: builder.add(a, b))
_subtract = _binary(lambda builder, a, b: builder.sub(a, b))
_negative = _unary(lambda builder, a: builder.sub(a.type(None), a))
_absolute = _unary(lambda builder, a: _larger(builder, a, builder.sub(a.type(None), a)))
# Let compiled code write a + b, a - b, -a and abs(a). The outer function sees types, and the inner one values.
overload(operator.add)(lambda a, b: (lambda a, b: _add(a, b)) if isinstance(a, Lanes) else None)
overload(operator.sub)(lambda a, b: (lambda a, b: _subtract(a, b)) if isinstance(a, Lanes) else None)
overload(operator.neg)(lambda a: (lambda a: _negative(a)) if isinstance(a, Lanes) else None)
overload(abs)(lambda a: (lambda a: _absolute(a)) if isinstance(a, Lanes) else None)
