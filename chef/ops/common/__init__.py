"""Base classes and checks that several families of ops share."""
