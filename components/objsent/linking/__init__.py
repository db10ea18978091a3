"""How the linker settles an object and finds the targets that a user names."""
