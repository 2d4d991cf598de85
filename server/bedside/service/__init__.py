"""What joins the pipeline to the records."""
