mod blame;
mod corpus;
mod devices;
mod gates;
mod misbehaving;
mod verdicts;
