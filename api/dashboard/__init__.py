"""The dashboard and the API docs, and the process that draws for them."""
