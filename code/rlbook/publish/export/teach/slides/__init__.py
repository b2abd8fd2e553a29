"""A reveal.js deck for each chapter, cut from its finished page."""
