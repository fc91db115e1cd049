"""The page where a person confirms or declines what a remote agent has asked."""
