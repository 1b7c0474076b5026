"""Text in and out: corpus readers, the tokeniser and the output writers."""
