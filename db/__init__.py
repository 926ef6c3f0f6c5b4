"""Tables, queries and migrations, and the address of the queue."""
