"""The app in a browser. Each visitor gets a process and a folder of their own."""

UPLOAD_NAME = "upload"
"""The file, in a visitor's folder, that holds what they last uploaded."""
SAYS_WHY = 3
"""The exit code of an app that has ended its standard error with a line for its visitor."""
INVITATION_VARIABLE = "VWTUI_INVITATION"
"""Names the game that a visitor joins. On a command line, other users could read its secret."""
