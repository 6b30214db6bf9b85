"""The compiled layers of the fast path.

Every matrix is a whole number of lanes wide. A dense layer's weights and bias are
stored in tiles, as `tile` in `network.py` lays them out.
"""

import numpy as np

from ..compiled.arrays import Floats, Ints
from ..compiled.jit import jit
from ..compiled.lanes import (
    LANES,
    add,
    add_product,
    count_above,
    first_equal,
    load,
    max_lane,
    maximum,
    prefetch,
    spread,
    store,
    sum_lanes,
)

# Floats in a cache line.
_LINE = 16


@jit
def dense(
    inputs: Floats, sources: Ints, tiles: Floats, outputs: Floats, targets: Ints, count: int
) -> None:
    """Set `outputs[targets[i]]` to the layer's result for `inputs[sources[i]]`."""
    width = inputs.shape[1]
    # Four rows at a time share each load of the weights; the last may repeat.
    for a in range(0, count, 4):
        b, c, d = min(a + 1, count - 1), min(a + 2, count - 1), min(a + 3, count - 1)
        row_a, row_b = np.uint32(sources[a]), np.uint32(sources[b])
        row_c, row_d = np.uint32(sources[c]), np.uint32(sources[d])
        tile_row = column = 0
        while tile_row < len(tiles):
            sum_a = sum_b = sum_c = sum_d = load(tiles, tile_row, 0)
            for k in range(width):
                weight = load(tiles, tile_row + 1 + k, 0)
                sum_a = add_product(sum_a, weight, spread(inputs[row_a, k]))
                sum_b = add_product(sum_b, weight, spread(inputs[row_b, k]))
                sum_c = add_product(sum_c, weight, spread(inputs[row_c, k]))
                sum_d = add_product(sum_d, weight, spread(inputs[row_d, k]))
            tile_row += 1 + width
            store(outputs, targets[a], column, sum_a)
            store(outputs, targets[b], column, sum_b)
            store(outputs, targets[c], column, sum_c)
            store(outputs, targets[d], column, sum_d)
            column += LANES


@jit
def rectify(outputs: Floats, targets: Ints, count: int, residuals: Floats) -> None:
    """Apply ReLU to `outputs[targets[i]]`, and add the same row of `residuals`, if any."""
    for i in range(count):
        for column in range(0, outputs.shape[1], LANES):
            result = maximum(load(outputs, targets[i], column), spread(0.0))
            if len(residuals):
                result = add(load(residuals, targets[i], column), result)
            store(outputs, targets[i], column, result)


@jit
def open_gates(gates: Floats, targets: Ints, count: int) -> None:
    """Turn the halves of `gates[targets[i]]` from x and v into f and (1 - f) * v."""
    half, one = gates.shape[1] // 2, np.float32(1)
    for i in range(count):
        openings, values = gates[targets[i], :half], gates[targets[i], half:]
        for k in range(half):
            x = openings[k]
            openings[k] = gate = (one + x / np.sqrt(one + x * x)) * np.float32(0.5)
            values[k] *= one - gate


@jit
def join_context(
    word: int,
    passages: Ints,
    states: Floats,
    window_size: int,
    slots: Ints,
    gates: Floats,
    reach: int,
    joined: Floats,
    row: int,
) -> None:
    """Fill `joined[row]` with the states in a word's window, then its two memories."""
    farthest = max(window_size, reach)
    first, last = max(word - farthest, 0), min(word + farthest, len(passages) - 1)
    while passages[first] != passages[word]:
        first += 1
    while passages[last] != passages[word]:
        last -= 1
    column = 0
    for j in range(word - window_size, word + window_size + 1):
        for k in range(0, states.shape[1], LANES):
            store(
                joined, row, column, load(states, j, k) if first <= j <= last else spread(0.0)
            )
            column += LANES
    half = gates.shape[1] // 2
    for k in range(0, half, LANES):
        is_before = 2 * k < half
        start = max(first, word - reach) if is_before else min(last, word + reach)
        state = spread(0.0)
        for j in range(start, word, 1 if is_before else -1):
            slot = slots[np.uint32(j)]
            state = add_product(load(gates, slot, half + k), load(gates, slot, k), state)
        store(joined, row, column + k, state)


@jit
def embed(numbers: Ints, count: int, features: Ints, table: Floats, sums: Floats) -> None:
    """Add up the feature embeddings of each form."""
    for i in range(count):
        for row in features[numbers[min(i + 1, count - 1)]]:
            for column in range(0, table.shape[1], _LINE):
                prefetch(table, row, column)
        for column in range(0, table.shape[1], LANES):
            total = spread(0.0)
            for feature in range(features.shape[1]):
                total = add(total, load(table, features[numbers[i], feature], column))
            store(sums, i, column, total)


@jit
def add_windows(slots: Ints, passages: Ints, products: Floats, states: Floats) -> None:
    """Apply the window layer, by adding the cached products of each window's words."""
    width = states.shape[1]
    size = products.shape[1] // width // 2
    for i in range(len(passages)):
        for column in range(0, products.shape[1], _LINE):
            prefetch(products, slots[min(i + size + 3, len(passages) - 1)], column)
        first, last = max(i - size, 0), min(i + size, len(passages) - 1)
        while passages[first] != passages[i]:
            first += 1
        while passages[last] != passages[i]:
            last -= 1
        for column in range(0, width, LANES):
            total = spread(0.0)
            for j in range(first, last + 1):
                place = (j - i + size) * width + column
                total = add(total, load(products, slots[np.uint32(j)], place))
            store(states, i, column, maximum(total, spread(0.0)))


@jit
def pick(
    states: Floats,
    words: Ints,
    sets: Ints,
    table: Ints,
    margin: np.float32,
    weights: Floats,
    best: Ints,
    logits: Floats,
    unsure: Ints,
) -> int:
    """Pick the best column in the set of each of `words`, by dot products.

    A column's bias follows its `weights`. `logits` is filled unless it is empty. The words
    won by less than `margin` are listed in `unsure`, and counted.
    """
    width, unsure_count = states.shape[1], 0
    for i in range(len(words)):
        word = np.uint32(words[i])
        number = np.uint32(sets[word])
        winner = table[number, 1]
        top = runner_up = np.float32(-np.inf)
        if table[number, 0] > 1 or len(logits):
            for item in range(1, table[number, 0] + 1):
                column = np.uint32(table[number, item])
                total = spread(0.0)
                for k in range(0, width, LANES):
                    total = add_product(total, load(states, word, k), load(weights, column, k))
                score = sum_lanes(total) + weights[column, width]
                if len(logits):
                    logits[word, column] = score
                winner = table[number, item] if score > top else winner
                runner_up = max(runner_up, min(top, score))
                top = max(top, score)
            unsure[unsure_count] = word
            unsure_count += 1 if top - runner_up < margin else 0
        best[word] = winner
    return unsure_count


@jit
def pick_scored(
    scores: Floats,
    words: Ints,
    candidates: Ints,
    margin: np.float32,
    best: Ints,
    logits: Floats,
    unsure: Ints,
) -> int:
    """Do as `pick`, for words with one set, given a row of its scores for each."""
    size, unsure_count = candidates[0], 0
    last_lanes = (size - 1) // LANES * LANES
    for i in range(len(words)):
        tops = spread(-np.inf)
        for first in range(0, size, LANES):
            tops = maximum(tops, load(scores, i, first))
        top, close, winner = max_lane(tops), 0, 0
        for first in range(last_lanes, -1, -LANES):
            close += count_above(load(scores, i, first), spread(top - margin))
            lane = first_equal(load(scores, i, first), spread(top))
            winner = first + lane if lane < LANES else winner
        if len(logits):
            for item in range(size):
                logits[words[i], candidates[item + 1]] = scores[i, item]
        # A spare lane wins if training has diverged and the scores are NaN.
        best[words[i]] = candidates[min(winner + 1, size)]
        unsure[unsure_count] = words[i]
        unsure_count += close > 1
    return unsure_count
