"""Work over whole files and folders. `job` is what each kind is given, and `tools` lists them."""
