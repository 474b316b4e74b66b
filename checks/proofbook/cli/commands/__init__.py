"""A file a command. Keep heavy imports inside the functions, so that `--help` stays quick."""
