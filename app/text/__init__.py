"""What Rung says to learners and teachers, as messages that can be translated."""
