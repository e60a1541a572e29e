// Package court tests a team's Court as it is run: the built server on each
// database, with machines that join it over the network.
package court
