"""`python -m hmm_cli` is the `hmm` command."""

from hmm_cli.cli import main

if __name__ == "__main__":
    main()
