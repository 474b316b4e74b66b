"""What a report says, as the blocks of `render/model.py`: a file for each kind of page."""
