"""What the post classifiers are made of. They predict with numpy; only learning needs more."""
