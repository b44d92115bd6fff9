"""A site that looks lived in, made by the same actions that people use."""
