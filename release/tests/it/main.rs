//! The release tool as its users run it, on a small project whose compilers are stand-ins.
#![cfg(unix)]

mod check;
mod cut;
mod dist;
mod fixture;
mod gitea;
mod github;
mod held;
mod keys;
mod pins;
mod prepare;
mod publish;
mod reproduce;
mod script;
mod verify;
