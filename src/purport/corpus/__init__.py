"""What is decided on the texts together: copies, non-answers, passages and boilerplate."""
