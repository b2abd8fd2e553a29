"""The first step of a build: the course's folder, and its chapters as tokens."""
