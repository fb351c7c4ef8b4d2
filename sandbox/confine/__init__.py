"""Confines a run with Landlock for files, seccomp for system calls, resource limits and no capabilities."""
