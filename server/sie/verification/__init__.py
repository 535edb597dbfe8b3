"""The audit log, held against its signed checkpoint and against every stage's rows."""
