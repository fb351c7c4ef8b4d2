"""Holds the connections on an event loop, so that only a whole request takes up a thread.

A client that sends or reads slowly then costs a file descriptor and no more, and a client that leaves is noticed.
"""
