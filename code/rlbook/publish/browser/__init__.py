"""The libraries that pages use: their pins, and how an install fetches them.

The package's build hook runs this code, so it has none of the package's dependencies.
"""
