"""The named public corpora: where each lives, and its reader."""
