"""What statements are written with, a file a subject. Each name builds an unevaluated `Expression`."""
