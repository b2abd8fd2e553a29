"""Make a student's program by changing a right one."""


def changed(program, *pairs):
    """Each pair is a piece of the program, which must be there, and its new text."""
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in program, old
        program = program.replace(old, new)
    return program
