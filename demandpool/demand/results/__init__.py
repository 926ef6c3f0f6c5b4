"""What a posterior says: curves, indices, contrasts, participants and checks."""
