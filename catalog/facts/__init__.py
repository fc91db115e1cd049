"""What a description says of a piece: its fabric, fit, care, origin and the country of its sizes."""
