"""Runs the stages, caches their work and publishes the outputs."""
