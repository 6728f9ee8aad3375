"""Making maps, missions and campaigns: all of the editor that needs no screen."""
