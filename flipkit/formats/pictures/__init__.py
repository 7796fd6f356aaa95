"""Boards in screenshots and photographs. Only `decoding` needs Pillow; the rest works on arrays of pixels."""
