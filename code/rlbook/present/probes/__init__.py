"""What the checks of several chapters ask of a student's code."""
