"""A prompt as an app really sent it, mapped back to the files that hold its text."""
