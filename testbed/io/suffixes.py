"""How the names of each kind of file end."""

PACKED_SUFFIX = ".trz"  # a Tracker project with its video
TIFF_SUFFIXES = {".tif", ".tiff", ".btf"}
PICTURE_SUFFIXES = TIFF_SUFFIXES | {
    *(".png", ".jpg", ".jpeg", ".jfif", ".bmp", ".gif", ".webp", ".avif", ".jp2"),
    *(".pgm", ".ppm", ".pnm", ".tga"),
}
VIDEO_SUFFIXES = {
    *(".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".wmv", ".flv", ".ogv", ".3gp"),
    *(".mpg", ".mpeg", ".ts", ".mts", ".m2ts", ".mxf", ".dv", ".y4m"),
}
