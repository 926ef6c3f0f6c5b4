"""From a file as a lab has it to a dataset, with a report of every decision made on the way."""
