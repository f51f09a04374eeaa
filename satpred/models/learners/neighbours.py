"""k nearest neighbours, with every k judged from one search."""

from collections.abc import Iterable

from satpred.arrays import Floats
from satpred.models.forms import Form, Neighbours, as_logits
from satpred.models.problem import Problem, Tuner


def knn(problem: Problem, tuner: Tuner) -> Form:
    tried = tuner.effort([5, 10, 20, 40], [1, 3, 5, 10, 15, 25, 40, 70])
    ks = [int(k) for k in tried if k <= len(problem) // 2] or [1]

    def outputs(learn: Problem, inputs: Floats) -> Iterable[Floats]:
        reachable = [min(k, len(learn)) for k in ks]
        votes = Neighbours(learn.inputs, learn.answers, 1).votes(inputs, reachable)
        return map(as_logits, votes.swapaxes(0, 1))

    k = tuner.search("neighbours", ks, outputs, cheap=True)
    return Neighbours(problem.inputs, problem.answers, min(int(k), len(problem)))
