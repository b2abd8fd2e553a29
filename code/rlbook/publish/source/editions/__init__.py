"""Keep the editions in step: compare them, carry cells across, and record it."""
