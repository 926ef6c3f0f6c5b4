"""What the model is: people, the equation, stopping, priors and simulation."""
