"""The checks of a model's assumptions, from which each family picks its own.

A check fails only where the departure is both unlikely by chance and large enough to matter. Chance alone would
raise alarms in large samples, and size alone in small ones.
"""
