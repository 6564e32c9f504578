"""From an upload, or a platform's download, to bot folders. No submission is run."""
