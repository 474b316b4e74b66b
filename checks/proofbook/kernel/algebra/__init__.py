"""Normal forms, simplification and polynomial arithmetic."""
