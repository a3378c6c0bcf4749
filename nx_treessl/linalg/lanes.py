"""A row of a few columns as one SIMD value, so that a sweep costs the same for all of them.

Numba does not keep a short running sum in vector registers on its own. Kernels therefore
take a `width` argument, a tuple whose length is part of its type, and read rows of
C-contiguous (n, len(width)) arrays with `load`. Lanes support +, - and *, with lanes or
a scalar on the right. Bounds are checked only where Numba's own checks are on.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

MAX_WIDTH = 8

# Kernels call an intrinsic without its first argument, which type checkers cannot know.
intrinsic: Any = extending.intrinsic


def width_of(block: np.ndarray) -> tuple[int, ...]:
    """The `width` argument for a kernel that reads `block`."""
    return (0,) * block.shape[1]


def new_block(rows: int, columns: int, dtype: Any = np.float64) -> np.ndarray:
    """Zeros, padded to 2, 4 or 8 columns, with no row across two cache lines."""
    width = max(2, 1 << (columns - 1).bit_length())
    buffer = np.zeros(rows * width + 16, dtype)
    start = -buffer.__array_interface__["data"][0] % 64 // buffer.itemsize
    return buffer[start : start + rows * width].reshape(rows, width)


def as_block(columns: np.ndarray, dtype: Any = np.float64) -> np.ndarray:
    """A copy of up to eight columns in a `new_block`."""
    block = new_block(len(columns), columns.shape[1], dtype)
    block[:, : columns.shape[1]] = columns
    return block


def column_blocks(columns: int) -> list[slice]:
    """`columns` in runs that each fit a block."""
    return [slice(at, min(at + MAX_WIDTH, columns)) for at in range(0, columns, MAX_WIDTH)]


class Lanes(types.Type):
    """Numba's type for `count` floats in vector registers."""

    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"Lanes({dtype} x {count})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.count))


def _row_address(
    context: Any, builder: Any, signature: Any, args: Any, lanes: Lanes, checked: bool = True
) -> Any:
    array = context.make_array(signature.args[0])(context, builder, args[0])
    row = context.cast(builder, args[1], signature.args[1], types.intp)
    if checked and context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, row, builder.extract_value(array.shape, 0))
    rows = builder.bitcast(array.data, context.get_value_type(lanes).as_pointer())
    return builder.gep(rows, [row])


def _as_lanes(context: Any, builder: Any, value: Any, given: Any, lanes: Lanes) -> Any:
    vector = context.get_value_type(lanes)
    if given == lanes:
        return value
    if isinstance(given, Lanes):
        wider = lanes.dtype.bitwidth > given.dtype.bitwidth
        return (builder.fpext if wider else builder.fptrunc)(value, vector)
    scalar = context.cast(builder, value, given, lanes.dtype)
    first = builder.insert_element(vector(ir.Undefined), scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), lanes.count)(None))


@intrinsic
def zeros(_: Any, array: Any, width: Any) -> Any:
    """Zeros of the same type as a row of `array`."""
    lanes = Lanes(array.dtype, len(width))
    return lanes(array, width), lambda context, *_: context.get_value_type(lanes)(None)


@intrinsic
def load(_: Any, array: Any, row: Any, width: Any) -> Any:
    """``array[row]``."""
    lanes = Lanes(array.dtype, len(width))

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_row_address(context, builder, signature, args, lanes), align=4)

    return lanes(array, row, width), generate


@intrinsic
def store(_: Any, array: Any, row: Any, value: Any) -> Any:
    """``array[row] = value``."""
    lanes = Lanes(array.dtype, value.count)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = _row_address(context, builder, signature, args, lanes)
        builder.store(_as_lanes(context, builder, args[2], value, lanes), address, align=4)

    return types.none(array, row, value), generate


@intrinsic
def widened(_: Any, value: Any) -> Any:
    """`value` in double precision."""
    lanes = Lanes(types.float64, value.count)

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return _as_lanes(context, builder, args[0], value, lanes)

    return lanes(value), generate


@intrinsic
def rounded_product(_: Any, value: Any, factor: Any) -> Any:
    """``value * factor``, never fused with the addition after it, so it rounds as SciPy's does."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.fmul(args[0], _as_lanes(context, builder, args[1], factor, value))

    return value(value, factor), generate


@intrinsic
def prefetch(_: Any, array: Any, row: Any, width: Any) -> Any:
    """Start bringing ``array[row]`` into the cache."""
    lanes = Lanes(array.dtype, len(width))

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        pointer, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        address = _row_address(context, builder, signature, args, lanes, checked=False)
        address = builder.bitcast(address, pointer)
        prototype = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], prototype)
        builder.call(function, [address, flag(0), flag(3), flag(1)])  # read, keep, data

    return types.none(array, row, width), generate


def _define(python_operator: Any, instruction: str) -> None:
    @type_callable(python_operator)
    def result_type(_: Any) -> Any:
        return lambda left, right: left if isinstance(left, Lanes) else None

    @lower_builtin(python_operator, Lanes, Lanes)
    @lower_builtin(python_operator, Lanes, types.Float)
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        right = _as_lanes(context, builder, args[1], signature.args[1], signature.return_type)
        return getattr(builder, instruction)(args[0], right, flags=["contract"])


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
