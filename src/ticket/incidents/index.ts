export {
  incidentRef,
  type Membership,
  MembershipEvent,
  type MembershipState,
  membershipFolds,
  NO_INCIDENT,
} from "./events.ts";
export {
  followIncident,
  investigateIncident,
  investigationOn,
  leaveEndedIncident,
  leaveIncident,
} from "./membership.ts";
