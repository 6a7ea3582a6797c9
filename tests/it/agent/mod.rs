mod corpus;
mod devices;
mod misbehaving;
mod verdicts;
