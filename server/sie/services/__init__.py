"""What a user can do. A service owns the transaction and asks access/ what is allowed."""
