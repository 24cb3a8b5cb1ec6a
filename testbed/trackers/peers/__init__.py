"""Other libraries' trackers behind our two methods."""
