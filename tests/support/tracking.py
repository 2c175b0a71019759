"""Scripted mornings for the tracker, and small problems whose exact answers can be written out in full."""

from functools import reduce

import numpy as np

from kettleon.recognition.hmm.factorial import StepTransitions
from kettleon.recognition.tracking import SensorWindow
from kettleon.recognition.tracking.prior_rates import PET_STATES
from kettleon.recognition.tracking.problem import TrackingProblem
from support.label_free import at, blips, held, recalled, walk

STATES, STEPS = 4, 25


def window_of(frame):
    return SensorWindow(frame.start, frame.edges, frame.level, frame.trusted, frame.hold)


def fidgets(start, end):
    return [event for hour in np.arange(start, end - 0.05, 0.047) for event in walk(hour, "living")]


def one_sofa(first, second):
    """Both come to sit in the living room, the first by way of the bathroom, half an hour before the other."""
    events = held(f"bed_{first}", 0, 7) + walk(7, "bedroom", "hall") + blips("bathroom", 7.003, 7.05, every=20)
    events += walk(7.052, "hall") + walk(7.0535, "living") + fidgets(7.2, 8)
    return events + held(f"bed_{second}", 0, 7.5) + walk(7.5, "bedroom", "hall", "living")


def likeliest(home, events, sensor, since):
    past = recalled(home, events, 9)
    rows = (past.edges.sensor == list(home.sensors).index(sensor)) & (past.edges.time > at(since))
    return dict(zip(home.residents, past.shares[rows].mean(axis=0), strict=True))


def puzzle(people):
    """Each state has a group. Everybody starts at a state of their own, and seldom moves."""
    random = np.random.default_rng(people)
    table = 0.8 * np.eye(STATES) + 0.15 * random.dirichlet(np.ones(STATES), (3, people, STATES))
    caused = np.eye(STATES)[:, None] * random.uniform(0.05, 1, (STATES, people, 1)) + 0.001
    return TrackingProblem(
        start=0.96 * np.eye(STATES)[:people] + 0.01,
        moves=StepTransitions(table.astype(np.float32), random.integers(0, 3, STEPS)),
        detection=random.permutation(np.arange(STEPS) % STATES),
        caused=caused,
        uncaused=np.full(STATES, 0.002),
        soft_evidence=random.uniform(0.5, 1, (STEPS, people, STATES)),
    )


def with_pet(problem):
    """Its last track never leaves the states that a pet has, and carries no phone."""
    problem.start[-1, PET_STATES:] = problem.moves.table[:, -1, :, PET_STATES:] = 0
    problem.soft_evidence[:, -1] = 1
    return problem


def flattened(problem):
    """Smoothed beliefs and causes, by forward-backward over every tuple of states."""
    start, (table, order), detection, caused, uncaused, soft_evidence = problem
    state = np.indices((STATES,) * len(start)).reshape(len(start), -1)
    rates = caused[detection][:, np.arange(len(start))[:, None], state]
    expected = rates.sum(axis=1) + uncaused[detection, None]
    steps = [reduce(np.kron, table[move]) for move in order]
    steps = [
        m * -np.expm1(-e) * reduce(np.kron, lean) for m, e, lean in zip(steps, expected, soft_evidence, strict=True)
    ]
    ahead = [reduce(np.matmul, steps[: n + 1], reduce(np.kron, start)) for n in range(STEPS)]
    behind = [reduce(np.matmul, steps[n + 1 :], np.eye(state.shape[1])).sum(axis=1) for n in range(STEPS)]
    tuples = np.multiply(ahead, behind)
    tuples /= tuples.sum(axis=1, keepdims=True)
    return np.einsum("tj,pjs->tps", tuples, np.eye(STATES)[state]), np.einsum("tj,tpj->tp", tuples / expected, rates)
