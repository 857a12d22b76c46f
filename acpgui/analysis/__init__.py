"""What the methods share: options, preparation, results and reading aids."""
