"""Arithmetic on 16 or 32 floats at a time, for use inside Numba functions.

BLAS rounds a row differently according to the rows beside it, which would let a
document's tags depend on its batch. These operations fix the order of every sum,
and LLVM maps them to whatever vector instructions the processor has.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic, models, register_model

# The kernels' running sums must fit in the registers. Numba keys its cache on these features.
_, _, _FEATURES = cpu_target.target_context.codegen().magic_tuple()
LANES = 32 if "+avx512f" in _FEATURES else 16
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


class _LanesType(types.Type):
    """Numba's name for `_VECTOR`."""


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


_lanes = _LanesType("Lanes")


def _pointer(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array_type = signature.args[0]
    array = context.make_array(array_type)(context, builder, args[0])
    item = cgutils.get_item_pointer(context, builder, array_type, array, args[1:3])
    return builder.bitcast(item, _VECTOR.as_pointer())


def _shuffle(builder: Any, vector: Any, picks: list[int]) -> Any:
    mask = ir.Constant(ir.VectorType(ir.IntType(32), len(picks)), picks)
    return builder.shuffle_vector(vector, vector, mask)


@intrinsic
def load(typing: Any, matrix: Any, row: Any, column: Any) -> Any:
    """Read `matrix[row, column : column + LANES]`."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_pointer(context, builder, signature, args), align=4)

    return _lanes(matrix, types.intp, types.intp), build


@intrinsic
def store(typing: Any, matrix: Any, row: Any, column: Any, values: Any) -> Any:
    """Write `matrix[row, column : column + LANES]`."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[3], _pointer(context, builder, signature, args), align=4)

    return types.void(matrix, types.intp, types.intp, _lanes), build


@intrinsic
def prefetch(typing: Any, matrix: Any, row: Any, column: Any) -> Any:
    """Ask for the cache line of `matrix[row, column]`, without waiting for it."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = builder.bitcast(
            _pointer(context, builder, signature, args), cgutils.voidptr_t
        )
        options = [cgutils.int32_t(value) for value in (0, 3, 1)]  # To read, soon, as data.
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *options])

    return types.void(matrix, types.intp, types.intp), build


@intrinsic
def spread(typing: Any, value: Any) -> Any:
    """Put one number in every lane."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), args[0], ir.IntType(32)(0))
        return _shuffle(builder, first, [0] * LANES)

    return _lanes(types.float32), build


@intrinsic
def add(typing: Any, left: Any, right: Any) -> Any:
    """Give `left + right`."""
    return _lanes(_lanes, _lanes), lambda _, builder, __, args: builder.fadd(*args)


@intrinsic
def add_product(typing: Any, total: Any, left: Any, right: Any) -> Any:
    """Give `total + left * right`."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        name = f"llvm.fmuladd.v{LANES}f32"
        fused = cgutils.get_or_insert_function(builder.module, kind, name)
        return builder.call(fused, [args[1], args[2], args[0]])

    return _lanes(_lanes, _lanes, _lanes), build


def _larger(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


def _fold(builder: Any, vector: Any, combine: Any) -> Any:
    """Combine the two halves of a vector until one number is left."""
    half = LANES // 2
    while half:
        low = _shuffle(builder, vector, list(range(half)))
        high = _shuffle(builder, vector, list(range(half, 2 * half)))
        vector, half = combine(builder, low, high), half // 2
    return builder.extract_element(vector, ir.IntType(32)(0))


def _bits(builder: Any, comparison: str, args: Any) -> Any:
    return builder.bitcast(builder.fcmp_ordered(comparison, *args), ir.IntType(LANES))


@intrinsic
def maximum(typing: Any, left: Any, right: Any) -> Any:
    """Give the larger of each pair of lanes."""
    return _lanes(_lanes, _lanes), lambda _, builder, __, args: _larger(builder, *args)


@intrinsic
def sum_lanes(typing: Any, values: Any) -> Any:
    """Add up the lanes."""
    fadd = ir.IRBuilder.fadd
    return types.float32(_lanes), lambda _, builder, __, args: _fold(builder, args[0], fadd)


@intrinsic
def max_lane(typing: Any, values: Any) -> Any:
    """Give the largest lane."""
    return types.float32(_lanes), lambda _, builder, __, args: _fold(builder, args[0], _larger)


@intrinsic
def count_above(typing: Any, left: Any, right: Any) -> Any:
    """Count the lanes in which `left > right`."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.zext(builder.ctpop(_bits(builder, ">", args)), cgutils.intp_t)

    return types.intp(_lanes, _lanes), build


@intrinsic
def first_equal(typing: Any, left: Any, right: Any) -> Any:
    """Give the first lane in which `left == right`, or `LANES`."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.cttz(_bits(builder, "==", args), cgutils.false_bit)
        return builder.zext(first, cgutils.intp_t)

    return types.intp(_lanes, _lanes), build
