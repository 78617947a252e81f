"""How each shipped model is made from public sources: the TOML files here, and the command that follows them."""
