"""What a reader takes away: notebooks, the wheel, PDFs and a copy of the course."""
