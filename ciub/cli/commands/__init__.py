"""The subcommands of `ciub`. Each module holds the command of its own name."""
