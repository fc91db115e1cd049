"""What a description says of a piece: fabric, fit, care, origin and the country of its sizes."""
