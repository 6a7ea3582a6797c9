//! Finds out more about a failure: whose fault it is, how small it gets, and what avoids it.
