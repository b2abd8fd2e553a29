"""Read the files of a course or an installation, for builds and for notebooks."""
