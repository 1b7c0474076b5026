"""The default model, which looks at the words on each step and guesses at unknown ones."""
