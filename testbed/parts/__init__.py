"""Users' own code: loading it, and taking its keyword arguments as settings."""
