"""The work of `rbftrack track`."""
