"""The Panel components that every big screen is made of. They also run in a notebook."""
