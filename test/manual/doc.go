// Package manual plays the sessions that the README and the guide show, so that what they show stays true.
package manual
