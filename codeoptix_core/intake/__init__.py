"""Archives, folders, patches and prediction files, read as submissions."""
