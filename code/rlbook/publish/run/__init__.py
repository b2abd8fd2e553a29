"""The second step: run the chapters' cells, and reuse what is sealed."""
