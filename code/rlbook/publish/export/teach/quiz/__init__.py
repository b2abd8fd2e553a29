"""Quizzes: variants of each family of questions, for Moodle and for paper."""
