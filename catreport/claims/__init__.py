"""What is true of a model, as typed claims. Templates say them, and decide nothing."""
