//! How each vendor names its devices and numbers its drivers.
