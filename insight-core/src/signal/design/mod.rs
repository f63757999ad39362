//! Filter design, which runs on the host in double precision.
