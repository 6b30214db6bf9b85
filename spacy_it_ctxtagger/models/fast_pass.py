"""The compiled pass over a batch: fill the cache, add windows, decide, look again.

Words go through in runs that fit the processor's cache, in buffers of a fixed size.
Numba's cache sees changes to this file only: touch it after editing what it calls.
"""

from typing import NamedTuple

import numpy as np

from .arrays import Flags, Floats, Ints
from .jit import jit
from .kernels import add_windows, dense, embed, pick, pick_leading, residual_dense
from .scores import FOLLOW

RUN_LENGTH = 256
# A slot that was used in one of this many latest runs is not given away.
PROTECTED_RUNS = 40


class Weights(NamedTuple):
    table: Floats
    word_tiles: Floats
    window_tiles: Floats
    leading_tiles: Floats
    first_output: Floats
    second_tiles: Floats
    second_output: Floats
    margin: float
    window_size: int
    second_window: int


class Memory(NamedTuple):
    # By form number: the rows of its features, and its slot or -1.
    features: Ints
    slot_of: Ints
    # By slot: a form's products with the window layer; its number and its latest run.
    # The last row of `owners` is the clock: the next slot to try, and the current run.
    products: Floats
    owners: Ints
    # By word of the run. The last row of `states` stays zero, to pad second windows.
    sums: Floats
    vectors: Floats
    states: Floats
    second_states: Floats
    leading_scores: Floats


@jit
def fast_pass(
    weights: Weights,
    memory: Memory,
    numbers: Ints,
    passages: Ints,
    table: Ints,
    masks: Floats,
    following: Ints,
    choices: Ints,
    logits: Floats,
) -> None:
    """Do what `Reader.decide` says, and fill `logits` unless it is empty."""
    reach = weights.window_size + weights.second_window
    size = min(len(numbers), RUN_LENGTH + 2 * reach)
    counting = np.arange(size).astype(np.int32)
    work = np.empty((5, size), np.int32)
    slots, menus, unsure, missing, targets = work[0], work[1], work[2], work[3], work[4]
    sources = np.empty((size, 2 * weights.second_window + 1), np.int32)
    looked_twice = np.empty(size, np.bool_)
    for start in range(0, len(numbers), RUN_LENGTH):
        # The words around the run are read too, for its windows.
        offset, length = min(start, reach), min(RUN_LENGTH, len(numbers) - start)
        context = slice(start - offset, start + length + reach)
        count = _assign_slots(
            numbers[context], memory.slot_of, memory.owners, slots, missing, targets
        )
        alone = counting.reshape(size, 1)
        embed(missing, count, memory.features, weights.table, memory.sums)
        residual_dense(memory.sums, alone, weights.word_tiles, memory.vectors, counting, count)
        dense(memory.vectors, alone, weights.window_tiles, memory.products, targets, count)
        add_windows(slots, passages[context], memory.products, memory.states)

        looked_twice[:] = False
        states, run_logits = memory.states[offset:], logits[start : start + length]
        for decision in range(len(choices)):
            best = choices[decision, start : start + length]
            for word in range(length):
                menus[word] = best[word]
                if best[word] == FOLLOW:
                    menus[word] = following[choices[decision - 1, start + word]]
            # Where menus are long, scoring all the leading columns at once is faster.
            if table[menus[0], 1] < len(following) and not len(logits):
                scores = memory.leading_scores
                dense(states, alone, weights.leading_tiles, scores, counting, length)
                count = pick_leading(
                    scores, masks, menus[:length], weights.margin, best, unsure
                )
            else:
                count = pick(
                    states, counting[:length], table, menus, weights.first_output,
                    weights.margin, best, run_logits, unsure,
                )  # fmt: skip
            listed = _list_windows(
                unsure[:count], offset, passages[context], looked_twice,
                len(memory.states) - 1, sources, targets,
            )  # fmt: skip
            second_states = memory.second_states
            residual_dense(
                memory.states, sources, weights.second_tiles, second_states, targets, listed
            )
            pick(
                second_states[offset:], unsure[:count], table, menus,
                weights.second_output, 0.0, best, run_logits, missing,
            )  # fmt: skip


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
                slot = clock[0] = (clock[0] + 1) % (len(owners) - 1)
                if owners[slot, 0] < 0:
                    break
                if np.uint32(clock[1] - owners[slot, 1]) >= PROTECTED_RUNS:
                    slot_of[owners[slot, 0]] = -1
                    break
            owners[slot, 0] = missing[count] = numbers[i]
            slot_of[numbers[i]] = targets[count] = slot
            count += 1
        owners[slot, 1] = clock[1]
        slots[i] = slot
    return count


@jit
def _list_windows(
    unsure: Ints,
    offset: int,
    passages: Ints,
    done: Flags,
    padding: int,
    sources: Ints,
    targets: Ints,
) -> int:
    """List the second windows of the unsure words that have had no second look yet."""
    size, listed = sources.shape[1] // 2, 0
    for word in unsure:
        row = offset + word
        if not done[row]:
            done[row] = True
            for j in range(row - size, row + size + 1):
                inside = 0 <= j < len(passages) and passages[j] == passages[row]
                sources[listed, j - row + size] = j if inside else padding
            targets[listed] = row
            listed += 1
    return listed
