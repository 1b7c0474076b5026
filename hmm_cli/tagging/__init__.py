"""The `tag` command's stream of blocks, the workers that share it, and where it is written."""
