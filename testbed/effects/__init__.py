"""What a camera does to a picture, alike for a scene and for footage."""
