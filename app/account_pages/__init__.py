"""The pages and the API for signing up and in, and for one's own account."""
