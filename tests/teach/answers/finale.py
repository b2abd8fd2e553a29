import numpy as np


def linear_update(gamma, alpha, w, S, A, R, S2):
    weights = np.reshape(w, (2, 6))
    x, x2 = (np.eye(3)[ages].ravel() for ages in (S, S2))
    delta = R + gamma * max(weights @ x2) - weights[A - 1] @ x
    return (weights[A - 1] + alpha * delta * x) @ x


def unseen_state(cap, alpha, S, other, old, other_old, target):
    shared = sum(a == b or min(a, b) >= cap for a, b in zip(S, other, strict=True))
    return other_old + shared * alpha * (target - old)


def forced_estimate(states, known, asked):
    *rows, wanted = (np.eye(8)[ages].ravel() for ages in [*states, asked])
    mix = np.linalg.lstsq(np.transpose(rows), wanted)[0]
    assert np.allclose(mix @ rows, wanted)
    return mix @ known
