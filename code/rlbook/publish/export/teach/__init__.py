"""`rlbook teach`: slides, homework and quizzes, which no published book holds."""
