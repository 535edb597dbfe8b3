"""The Socratic Inquiry Engine."""
