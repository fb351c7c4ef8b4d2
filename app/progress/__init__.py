"""What learners have done: submissions with their marks, drafts and reveals, and how far that has brought them."""
