"""The processes of `rung serve`: the supervisor, gunicorn and the Flask application that it serves."""
