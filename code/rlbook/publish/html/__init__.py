"""The fourth step: write one edition's pages with Sphinx, in our theme."""
