//! Eyes and hands. All code that talks to an operating system's desktop is here.
