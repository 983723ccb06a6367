"""Who plays whom, and seeing that they do: a class competition, or a few friendly games."""
