"""What comes after approval: outcomes, what questions were worth, and assumptions that break."""
