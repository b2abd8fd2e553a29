"""The third step: values, claims, captions, listings and solutions."""
