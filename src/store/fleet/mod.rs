//! Tokens, sign-ins and the webhook's queue.
