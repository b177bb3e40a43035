//! Pixels in, results out. Nothing here knows of a desktop.
