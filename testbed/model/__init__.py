"""The values that everything else passes around: scenarios, sources, references and runs."""
