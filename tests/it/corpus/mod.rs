//! Case files, and the built-in corpus.
