"""Everything around the engine: settings, the author's comments, the cache, workers and fixes."""
