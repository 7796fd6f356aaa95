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

LANES = 32


class Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, bits: int) -> None:
        self.bits = bits
        super().__init__(name=f"Lanes({bits})")


@register_model(Lanes)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, ir.VectorType(ir.IntType(lanes.bits), LANES))


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    table = context.make_array(signature.args[0])(context, builder, arguments[0])
    vector = context.get_value_type(Lanes(signature.args[0].dtype.bitwidth))
    row = context.cast(builder, arguments[1], signature.args[1], types.intp)
    return builder.gep(builder.bitcast(table.data, vector.as_pointer()), [row])


def _load(_: Any, table: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=1)

    return Lanes(table.dtype.bitwidth)(table, row), emit


def _store(_: Any, table: Any, row: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=1)

    return types.void(table, row, value), emit


def _any_at_least(_: Any, lanes: Any, limit: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector, number = arguments
        one = builder.trunc(number, vector.type.element) if lanes.bits < 64 else number
        spread = builder.insert_element(vector, one, ir.IntType(32)(0))
        spread = builder.shuffle_vector(spread, spread, ir.Constant(ir.VectorType(ir.IntType(32), LANES), None))
        mask = builder.bitcast(builder.icmp_signed(">=", vector, spread), ir.IntType(LANES))
        return builder.icmp_unsigned("!=", mask, mask.type(0))

    return types.boolean(lanes, types.int64), emit


def _lanewise(emit: Callable[[Any, Any, Any], Any]) -> Any:
    return intrinsic(lambda _, a, b: (a(a, b), lambda context, builder, signature, values: emit(builder, *values)))


def _operator(function: Any, implementation: Any) -> None:
    overload(function)(lambda a, b: (lambda a, b: implementation(a, b)) if isinstance(a, Lanes) else None)


load = intrinsic(_load)  # a row of a table that has 32 columns
store = intrinsic(_store)
any_at_least = intrinsic(_any_at_least)
larger = _lanewise(lambda builder, a, b: builder.select(builder.icmp_signed(">", a, b), a, b))
_operator(operator.add, _lanewise(lambda builder, a, b: builder.add(a, b)))
_operator(operator.sub, _lanewise(lambda builder, a, b: builder.sub(a, b)))
