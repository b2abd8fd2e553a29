import pytest

from rlbook import mdp
from rlbook.present.chapters import finale_checks as check
from rlbook.stats import Estimate

IN_TURN = mdp.policy_value(mdp.round_robin)
BOOK = {
    "The optimum (model)": Estimate(28.0, 0.0),
    "Linear Q-learning": Estimate(25.0, 0.5, 2),
    "Round robin": Estimate(IN_TURN + 1e-12, 0.0),
    "Never send the crew": Estimate(0.0, 0.0),
}


@pytest.mark.parametrize(("goal", "passes"), [(20, True), (21, False)])
def test_a_policy_is_placed_whether_or_not_it_passes(goal, passes):
    verdict = check.beat_the_book.judge(mdp.round_robin, BOOK, goal)
    (table,) = verdict.results
    assert verdict.passed == passes
    assert [[" ".join(cell.split()) for cell in row] for row in table.rows()[1:]] == [
        ["1. The optimum (model)", "28.00", "0.00"],
        ["2. Linear Q-learning", "25.00 ± 1.00", "3.00"],
        ["3. Round robin", "20.19", "7.81"],
        ["3. The policy you wrote ←", "20.19", "7.81"],
        ["5. Never send the crew", "0.00", "28.00"],
    ]
