"""How the model is fitted fast. docs/sampler.md explains the method and its words."""
