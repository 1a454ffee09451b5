"""`privacy`, before any fit: how people are counted, and what is refused for resting on too few of them."""
