//! Gets runs to a server, through a spool on disk.
