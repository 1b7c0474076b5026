"""From sentences to a model: counting, pruning and fitting, as separate steps."""
