"""Students' programs for the primer."""

HEAD = "import numpy as np\nfrom rlbook.present.chapters import primer_checks as check"


def share(result):
    return f"""{HEAD}

def share_above(rewards, limit):
    return {result}

check.share_above(share_above)
"""


def record(learn, start="self.best = None", top="pass"):
    return f"""{HEAD}

class Record:
    {top}

    def __init__(self):
        {start}

    def learn(self, R):
        {learn}

check.record(Record)
"""


FROM_LIST = "self.seen.append(R); self.best = np.max(self.seen)"

RIGHT = {
    "ex-primer-share": [
        share("(np.array(rewards) > limit).mean()"),
        share("1 - len([R for R in rewards if R <= limit]) / len(rewards)"),
    ],
    "ex-primer-record": [
        record("self.best = max(self.best, R)", "self.best = -np.inf"),
        record(FROM_LIST, "self.seen = []"),
    ],
}

WRONG = {
    "ex-primer-share": [
        (share("sum(R > limit for R in rewards)"), "You count the right rewards"),
        (share("np.mean([R < limit for R in rewards])"), "You find the share below"),
        (share("np.mean([R >= limit for R in rewards])"), "You count a reward that"),
        (share("(rewards[0] > limit) / len(rewards)"), "`share_above({rewards}"),
    ],
    "ex-primer-record": [
        (record("best = R"), "After `learn`, `self.best` is not a number"),
        (record("self.best = R"), "`self.best` is always the last reward"),
        (
            record("self.best = min(self.best or R, R)"),
            "As the rewards `{rewards}` came",
        ),
        (record(FROM_LIST, top="seen = []"), "A new object remembers the rewards"),
        (record("self.best = max(self.best or 0, R)"), "Your record goes wrong when"),
        (record("self.best = max(self.best or R, R)"), "Your record goes wrong when"),
    ],
}
