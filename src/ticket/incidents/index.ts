export {
  incidentRef,
  type Membership,
  MembershipEvent,
  type MembershipState,
  membershipFolds,
  NO_INCIDENT,
} from "./events.ts";
export { followIncident, investigateIncident, investigationOn, leaveIncident } from "./membership.ts";
