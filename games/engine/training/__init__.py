"""How the weights in `engine.odds` are made. Only this needs NumPy, which the `train` extra installs."""
