"""The one queue and its one writer; cues and their wording."""
