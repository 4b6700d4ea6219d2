//! The hub in virtual time, on the real store.

mod absence;
mod audit;
mod challenges;
mod classroom;
mod knockout;
mod lab;
mod lapsing;
mod lobby;
mod outage_simulation;
mod outages;
mod pairing;
mod room;
mod series;
mod simulation;
mod status;
mod steering;
mod stranding;
mod tournament_simulation;
mod tournaments;
mod truth;
mod wall;
mod watching;
