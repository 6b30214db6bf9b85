"""The compiled pass over a batch: fill the cache, add windows, decide, look again.

Words go through in runs that fit the processor's cache, in buffers of a fixed size.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..compiled.arrays import Floats, Ints
from ..compiled.jit import jit
from .kernels import (
    add_windows,
    dense,
    embed,
    join_context,
    open_gates,
    pick,
    pick_scored,
    rectify,
)

RUN_LENGTH = 512
# From this many columns, a dense layer is faster than a dot product for each.
LONG_SET = 12
# Each use lets a form keep its slot for one more turn of the clock, up to this many.
_MOST_CREDIT = 7


class Weights(NamedTuple):
    table: Floats
    word_tiles: Floats
    window_tiles: Floats
    gate_tiles: Floats
    first_output: Floats
    second_tiles: Floats
    second_output: Floats
    margin: np.float32
    second_window: int
    memory_reach: int
    # How many words on each side a decision may depend on.
    reach: int
    # Whether the second look adds its result to the first's state.
    is_residual: bool


class SetLayout(NamedTuple):
    # A row holds a set's size, then its columns.
    table: Ints
    following: Ints
    # Short sets are grouped by size, which makes their loops predictable. A long one is a
    # group of its own, with a dense layer in the rows of `tiles` between the group's bounds.
    groups: Ints
    tiles: Floats
    tile_bounds: NDArray[np.int64]
    # Where those layers write.
    scores: Floats


class Memory(NamedTuple):
    # By form number: the rows of its features, and its slot or -1.
    features: Ints
    slot_of: Ints
    # By slot: a form's products with the window layer; its gates for the gated memory; its
    # number, latest run and credit. The last row of `owners` is the clock: the next slot to
    # try, and the current run.
    products: Floats
    gates: Floats
    owners: Ints
    # By word of the run.
    sums: Floats
    vectors: Floats
    states: Floats
    second_inputs: Floats
    second_states: Floats


@jit
def fast_pass(
    weights: Weights,
    layout: SetLayout,
    memory: Memory,
    numbers: Ints,
    passages: Ints,
    choices: Ints,
    logits: Floats,
) -> None:
    """Do what `Decoder.decide` says, and fill `logits` unless it is empty."""
    reach = weights.reach
    size = min(len(numbers), RUN_LENGTH + 2 * reach)
    counting = np.arange(size).astype(np.int32)
    work = np.empty((6, size), np.int32)
    slots, missing, targets = work[0], work[1], work[2]
    sets, grouped, unsure = work[3], work[4], work[5]
    group_ends = np.empty(len(layout.tile_bounds) - 1, np.int32)
    residuals = memory.states if weights.is_residual else memory.states[:0]
    looked_twice = np.empty(size, np.bool_)
    for start in range(0, len(numbers), RUN_LENGTH):
        # The words around the run are read too, for its windows.
        offset, length = min(start, reach), min(RUN_LENGTH, len(numbers) - start)
        context = slice(start - offset, start + length + reach)
        count = _assign_slots(
            numbers[context], memory.slot_of, memory.owners, slots, missing, targets
        )
        embed(missing, count, memory.features, weights.table, memory.sums)
        dense(memory.sums, counting, weights.word_tiles, memory.vectors, counting, count)
        rectify(memory.vectors, counting, count, memory.sums)
        dense(memory.vectors, counting, weights.window_tiles, memory.products, targets, count)
        dense(memory.vectors, counting, weights.gate_tiles, memory.gates, targets, count)
        open_gates(memory.gates, targets, count)
        add_windows(slots, passages[context], memory.products, memory.states)

        looked_twice[:] = False
        states, run_logits = memory.states[offset:], logits[start : start + length]
        for decision in range(len(choices)):
            best = choices[decision, start : start + length]
            for word in range(length):
                sets[word] = best[word]
                if best[word] < 0:
                    label = choices[decision - 1, start + word]
                    sets[word] = layout.following[~best[word], label]
            _group(sets[:length], layout.groups, grouped, group_ends)
            count = _first_look(
                states, weights, layout, sets, grouped, group_ends, counting,
                best, run_logits, unsure,
            )  # fmt: skip
            listed, inputs, second_states = 0, memory.second_inputs, memory.second_states
            for i in range(count):
                row = offset + unsure[i]
                if not looked_twice[row]:
                    join_context(
                        row, passages[context], memory.states, weights.second_window,
                        slots, memory.gates, weights.memory_reach, inputs, listed,
                    )  # fmt: skip
                    looked_twice[row], targets[listed] = True, row
                    listed += 1
            dense(inputs, counting, weights.second_tiles, second_states, targets, listed)
            rectify(second_states, targets, listed, residuals)
            pick(
                second_states[offset:], unsure[:count], sets, layout.table, weights.margin,
                weights.second_output, best, run_logits, missing,
            )  # fmt: skip


@jit
def _group(sets: Ints, groups: Ints, words: Ints, ends: Ints) -> None:
    """Sort the words by their set's group, and note where each group ends."""
    ends[:] = 0
    for number in sets:
        ends[groups[number]] += 1
    total = 0
    for group in range(len(ends)):
        ends[group], total = total, total + ends[group]
    for word, number in enumerate(sets):
        words[ends[groups[number]]] = word
        ends[groups[number]] += 1


@jit
def _first_look(
    states: Floats,
    weights: Weights,
    layout: SetLayout,
    sets: Ints,
    grouped: Ints,
    ends: Ints,
    counting: Ints,
    best: Ints,
    logits: Floats,
    unsure: Ints,
) -> int:
    """Decide for all words, a group at a time. List and count the unsure ones."""
    table, _, _, tiles, bounds, scores = layout
    output, margin = weights.first_output, weights.margin
    short = grouped[: ends[LONG_SET - 1]]
    count = pick(states, short, sets, table, margin, output, best, logits, unsure)
    for group in range(LONG_SET, len(ends)):
        words = grouped[ends[group - 1] : ends[group]]
        if len(words):
            layer, number = tiles[bounds[group] : bounds[group + 1]], sets[words[0]]
            dense(states, words, layer, scores, counting, len(words))
            count += pick_scored(
                scores, words, table[number], margin, best, logits, unsure[count:]
            )
    return count


@jit
def _assign_slots(
    numbers: Ints, slot_of: Ints, owners: Ints, slots: Ints, missing: Ints, targets: Ints
) -> int:
    """Give each word a slot. List the forms that had none, and the slots they got."""
    clock, count = owners[-1], 0
    clock[1] += 1
    for i in range(len(numbers)):
        slot = slot_of[numbers[i]]
        if slot < 0:
            while True:
                slot = clock[0] = clock[0] + 1 if clock[0] + 2 < len(owners) else 0
                if owners[slot, 2] <= 0 and owners[slot, 1] != clock[1]:
                    break
                owners[slot, 2] -= 1
            if owners[slot, 0] >= 0:
                slot_of[owners[slot, 0]] = -1
            owners[slot, 0] = missing[count] = numbers[i]
            owners[slot, 2] = -1
            slot_of[numbers[i]] = targets[count] = slot
            count += 1
        owners[slot, 1] = clock[1]
        owners[slot, 2] = min(owners[slot, 2] + 1, _MOST_CREDIT)
        slots[i] = slot
    return count
