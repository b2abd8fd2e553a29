"""A short course with every kind of live block, and a Python that a test plays."""

from tests.publish.courses import Sample, cell

GREEDY = "rlbook.core.choosing.epsilon_greedy"
AGENT = "rlbook.plain.bandits.EpsilonGreedy"
CHECKS = """\
from rlbook.present.checks import Mistake, check


@check
def double(function, *, seed):
    if function(2) != 4:
        raise Mistake("Reward")
"""
STUB = "from checks import double\n\ndef twice(x):\n    return x\n\ndouble(twice)"
FIRST = "size = 3\nprint(size * 7)"
LONG = "\n".join(f"long_{n} = {n}" for n in range(90))
ENDING = "The end.\n\n" * 30
CHAPTER = f"""
(lesson)=
# Lesson

{cell("from rlbook.present import Column, Curves, Table")}
{cell(FIRST, "live")}
{cell("print('apart')", "live")}

```{{source}} {GREEDY}
:live:
```

{cell('Table({"Reward": Column([size / 2, 1000], ".1f")})', "live")}

```{{caption}} tab-size
The size.
```

```{{source}} {AGENT}
:live:
:dropdown:
```

{cell(LONG, "live")}

(lesson-exercises)=
## Exercises

```{{exercise}} Twice
:label: ex-twice
Double a number.
```

{cell(STUB, "stub")}

```{{hint}}
:class: dropdown
Multiply.
```

```{{solution-start}} ex-twice
```

Like this.

{cell(STUB.replace("return x", "return 2 * x"), "live")}

```{{solution-end}}
```

{ENDING}
"""
PLAYED_PYTHON = """
const rlbookPython = {
  run(asked, send) {
    rlbookPython.stop();
    return new Promise((end) => Object.assign(window, { asked, send, end }));
  },
  stop: () => window.end?.("stopped"),
};
"""


def live_course(root):
    course = Sample.create(root)
    for code in ("tr", "th"):
        course.write(f"book/{code}/lesson.md", CHAPTER)
        course.write(f"book/{code}/other.md", "# Other\n")
        course.write(f"book/{code}/checks.py", CHECKS)
    course.build()
    return course
