pub(super) mod audience;
pub(super) mod deadlines;
pub(super) mod lobby;
pub(super) mod matches;
pub(super) mod players;
pub(super) mod recent;
pub(super) mod tournament;
