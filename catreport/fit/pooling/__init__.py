"""One fit from those of several imputed copies, whatever their kind."""
