"""The commands, one module for each family. `app` lists them."""
