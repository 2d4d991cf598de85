"""Chooses the variants with the fewest word edits over a whole document, then the fewest character edits.

The choices form a graph with a layer for each tag. One pass back over it finds the cost still to come
from every node. One pass forward keeps only the choices that can reach the least total. That is done
for words, and again for characters on the graph that is left.
"""

import re
from bisect import bisect_left
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from bedside.scoring.edit_rows import EditRows, Row

# Past this many tied states, ties go to the original. The count of word edits is still the least.
MAX_TIED_STATES = 32
_UNHEARD = "\0"  # stands for the beginning of any word that the hypothesis lacks


class _Edge(NamedTuple):
    choice: int
    tokens: Sequence[str]
    target: Hashable


_Layer = dict[Hashable, list[_Edge]]


def choose_best(texts: Sequence[str], tags: Sequence[Sequence[str]], hypothesis: str) -> list[int]:
    """The index of the variant for each tag. `texts` lie before, between and after the tags."""
    slots = _slots(texts, tags)
    words = hypothesis.split()
    tied = _cheapest_paths(_word_graph(slots, words), words, MAX_TIED_STATES)
    if any(len(edges) > 1 for layer in tied for edges in layer.values()):
        spelt = [
            {
                node: [edge._replace(tokens=slot[edge.choice]) for edge in edges]
                for node, edges in layer.items()
            }
            for slot, layer in zip(slots, tied, strict=True)
        ]
        tied = _cheapest_paths(spelt, " ".join(words) + " ", max_states=1)
    return [next(iter(layer.values()))[0].choice for layer in tied[1::2]]


def _slots(texts: Sequence[str], tags: Sequence[Sequence[str]]) -> list[list[str]]:
    """Fixed text and choices in turn. A choice runs on to the next space, so that its word is whole."""
    texts = [re.sub(r"\s+", " ", text) for text in texts]
    texts[-1] = texts[-1].rstrip() + " "
    slots = [[texts[0].lstrip()]]
    for variants, text in zip(tags, texts[1:], strict=True):
        ending, space, rest = text.partition(" ")
        slots += [[re.sub(r"\s+", " ", variant) + ending + space for variant in variants], [rest]]
    return slots


def _word_graph(slots: Sequence[Sequence[str]], heard: Sequence[str]) -> list[_Layer]:
    """A node is the unfinished word so far: in Chinese or Japanese one word may hold many tags."""
    in_order = sorted(set(heard))
    graph = []
    beginnings = [""]
    for slot in slots:
        layer: _Layer = {}
        following = []
        for beginning in beginnings:
            layer[beginning] = []
            for choice, text in enumerate(slot):
                finished, _, unfinished = (beginning + text).rpartition(" ")
                index = bisect_left(in_order, unfinished)
                if unfinished and not (index < len(in_order) and in_order[index].startswith(unfinished)):
                    unfinished = _UNHEARD
                layer[beginning].append(_Edge(choice, finished.split(), unfinished))
                following.append(unfinished)
        graph.append(layer)
        beginnings = list(dict.fromkeys(following))
    return graph


def _costs_to_come(graph: Sequence[_Layer], backwards: EditRows) -> list[dict[Hashable, Row]]:
    """For each node after each layer, the least edits against every ending of the hypothesis."""
    costs = [{edge.target: backwards.start for edges in graph[-1].values() for edge in edges}]
    for layer in graph[:0:-1]:
        after = costs[-1]
        costs.append(
            {
                node: backwards.least(
                    [backwards.advance(after[edge.target], edge.tokens[::-1]) for edge in edges]
                )
                for node, edges in layer.items()
            }
        )
    return costs[::-1]


def _cheapest_paths(graph: Sequence[_Layer], heard: Sequence[str], max_states: int) -> list[_Layer]:
    """The graph of all paths with the fewest edits, or of the first such path if `max_states` is 1.

    Two beginnings share a state if the same places in the hypothesis let them finish cheapest.
    """
    forwards, backwards = EditRows(heard), EditRows(heard[::-1])
    states: dict[Hashable, tuple[Hashable, Row]] = {0: (next(iter(graph[0])), forwards.start)}
    kept = []
    for layer, to_come in zip(graph, _costs_to_come(graph, backwards), strict=True):
        following: dict[Hashable, tuple[Hashable, Row]] = {}
        kept_layer: _Layer = {}
        for state, (node, row) in states.items():
            moves = [(edge, forwards.advance(row, edge.tokens), state) for edge in layer[node]]
            if len(moves) > 1 or len(states) > 1:
                totals = [
                    forwards.costs(after) + backwards.costs(to_come[edge.target])[::-1]
                    for edge, after, _ in moves
                ]
                least = min(total.min() for total in totals)
                moves = [
                    (edge, after, (edge.target, np.flatnonzero(total == least).tobytes()))
                    for (edge, after, _), total in zip(moves, totals, strict=True)
                    if total.min() == least
                ]
            moves = moves[:1] if len(states) >= max_states else moves
            kept_layer[state] = [edge._replace(target=key) for edge, _, key in moves]
            following.update({key: (edge.target, after) for edge, after, key in moves})
        kept.append(kept_layer)
        states = following
    return kept
