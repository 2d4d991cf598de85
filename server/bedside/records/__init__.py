"""What is kept: the database, recordings and the audit trail."""
